"""The SMTP listener. It says 250 only once the mail, and all that it did, is on disk."""

import asyncio
import logging
import re
import socket
import ssl
import time
from typing import Any

from aiosmtpd.smtp import SMTP, syntax

from mailnomic import __version__
from mailnomic.app.service import GameService
from mailnomic.config import Config
from mailnomic.files import OperatorError
from mailnomic.inbound import reception
from mailnomic.inbound.intake import Arrival, Deferred
from mailnomic.mail.incoming import MAX_BYTES, Envelope

log = logging.getLogger("mailnomic.in")
MAX_CONNECTIONS = 100
MAX_BUFFERED = 5 * MAX_BYTES  # by all connections together
COMMAND_SECONDS = 120  # for each command, and for the whole of a mail's text
SMALL_MAIL = 30_000  # bytes; a larger one is read on another thread, so that other players are served meanwhile
COMPANY_SECONDS = 0.005  # how long a mail waits for others that are on their way, to share its commit
_PLAIN_PATH = re.compile(r"<([\w.+=-]{1,128}@[\w.-]{1,190})> *(.*)", re.ASCII)


class Listener:
    def __init__(self, service: GameService) -> None:
        self.service = service
        self.sessions: dict[_Session, float] = {}  # with when each connected, or last began a mail
        self.buffered = 0
        self._timer: asyncio.Handle | None = None
        self._tls = tls_context(service.config)
        self._waiting: list[tuple[Arrival, asyncio.Future[reception.Disposition]]] = []

    async def start(self, listening: socket.socket) -> asyncio.Server:
        return await asyncio.get_running_loop().create_server(self._session, sock=listening)

    def _session(self) -> "_Session":
        """When the house is full, the idlest caller makes way. Turning the newcomer away would let idlers shut it."""
        if len(self.sessions) >= MAX_CONNECTIONS:
            min(self.sessions, key=self.sessions.__getitem__).hang_up()
        options = {"data_size_limit": MAX_BYTES, "enable_SMTPUTF8": True, "timeout": COMMAND_SECONDS}
        names = {"hostname": self.service.address.domain, "ident": f"mailnomic {__version__}"}
        session = _Session(self, tls_context=self._tls, **options, **names)  # type: ignore[arg-type]
        self.sessions[session] = time.monotonic()
        return session

    async def handle_RCPT(self, server: SMTP, session: Any, envelope: Any, address: str, options: list[str]) -> str:
        if not self.service.address.matches(address):
            return "550 5.1.1 That is not the game's address"
        if len(envelope.rcpt_tos) >= 100:
            return "452 4.5.3 Too many recipients"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_exception(self, error: Exception) -> str:
        """Left to itself, the library would answer 500, and the sender's server would give the mail up."""
        log.error("an SMTP command failed", exc_info=None if isinstance(error, OSError) else error)
        return "451 4.3.0 Something went wrong here; try again later"

    async def accept(self, raw: bytes, sender: str, recipients: list[str]) -> str:
        envelope = Envelope(max(recipients, key=len), sender)
        if len(raw) <= SMALL_MAIL:
            arrival = reception.read(self.service, raw, "smtp", envelope)
        else:
            arrival = await asyncio.to_thread(reception.read, self.service, raw, "smtp", envelope)
        if arrival.incoming.too_much:
            log.warning(
                "refused %s from %s: %s",
                arrival.incoming.message_id,
                arrival.incoming.sender,
                arrival.incoming.too_much,
            )
            return f"552 5.3.4 {arrival.incoming.too_much}"
        try:
            if reception.may_be_vouched_for(arrival.incoming):
                await asyncio.to_thread(reception.seek_proof, self.service, arrival)
            disposition = await self._stored(arrival)
        except Deferred as deferred:
            disposition = deferred
        return f"451 4.3.0 {disposition}; try again later" if isinstance(disposition, Deferred) else "250 OK"

    def _stored(self, arrival: Arrival) -> "asyncio.Future[reception.Disposition]":
        loop = asyncio.get_running_loop()
        self._waiting.append((arrival, future := loop.create_future()))
        if self._timer:
            self._timer.cancel()
        lately = time.monotonic() - 0.05
        company = sum(last > lately for last in self.sessions.values()) > len(self._waiting)
        self._timer = (
            loop.call_later(COMPANY_SECONDS, self._store_waiting) if company else loop.call_soon(self._store_waiting)
        )
        return future

    def _store_waiting(self) -> None:
        """On the listener's own thread: writers take turns anyway, and handing over would cost more than the work."""
        waiting, self._waiting = self._waiting, []
        dispositions = reception.receive(self.service, [arrival for arrival, _ in waiting])
        for (_, future), disposition in zip(waiting, dispositions, strict=True):
            if not future.done():
                future.set_result(disposition)


class _Session(SMTP):
    line_length_limit = 65536  # for commands; a line of a mail may be as long as the mail
    event_handler: Listener

    def connection_lost(self, error: Exception | None) -> None:
        self.event_handler.sessions.pop(self, None)
        super().connection_lost(error)

    def hang_up(self) -> None:
        self.event_handler.sessions.pop(self, None)
        if self.transport:
            self.transport.write(b"421 4.3.2 Too many connections; try again later\r\n")  # type: ignore[attr-defined]
            self.transport.close()

    async def push(self, status: str | bytes) -> None:
        """The library's, less its logging, and waiting only for a client that has stopped reading."""
        self._writer.write((status if isinstance(status, bytes) else status.encode("utf-8", "replace")) + b"\r\n")
        if self._writer.transport.get_write_buffer_size():
            await self._writer.drain()

    def _getaddr(self, arg: str) -> tuple[str | None, str | None]:
        """The library's full parser costs as much as a move, so a plain address is let past it."""
        plain = _PLAIN_PATH.fullmatch(arg)
        return (plain[1], plain[2]) if plain else super()._getaddr(arg)

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        """Replaces the library's, which reads line by line, refuses long lines, and bounds no memory overall."""
        assert self.envelope is not None
        if not self.envelope.rcpt_tos:
            await self.push("503 5.5.1 Error: need RCPT command")
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        listener, pieces = self.event_handler, list[bytes]()
        listener.sessions[self] = time.monotonic()
        try:
            reply = await self._read_text(pieces)
            if reply is None:
                raw = (b"\r\n" + b"".join(pieces)[:-3]).replace(b"\r\n.", b"\r\n")[2:]
                reply = await listener.accept(raw, self.envelope.mail_from or "", self.envelope.rcpt_tos)
        finally:
            listener.buffered -= sum(map(len, pieces))
            self._set_post_data_state()  # type: ignore[no-untyped-call]
        await self.push(reply)

    async def _read_text(self, pieces: list[bytes]) -> str | None:
        """Reads to the closing dot, whatever happens. Returns a refusal if the text was not kept."""
        listener, size, tail, refusal = self.event_handler, 0, b"\r\n", None
        while not tail.endswith(b"\r\n.\r\n"):
            try:
                # Byte by byte wherever the closing dot could be, so as never to read past it.
                near_the_end = tail.endswith((b"\n", b"\n.", b"\n.\r"))
                piece = await (self._reader.readexactly(1) if near_the_end else self._reader.readuntil(b"\n."))
            except asyncio.LimitOverrunError as overrun:
                piece = await self._reader.read(overrun.consumed)
            size, tail = size + len(piece), (tail + piece[-5:])[-5:]
            if size > MAX_BYTES + 3:
                refusal = f"552 5.3.4 The mail is larger than {MAX_BYTES // 10**6} MB"
            elif size > SMALL_MAIL and listener.buffered > MAX_BUFFERED:
                refusal = "452 4.3.1 Too much mail is arriving at once; try again later"
            if refusal is None:
                pieces.append(piece)
                listener.buffered += len(piece)
        return refusal


def tls_context(config: Config) -> ssl.SSLContext | None:
    if not config.smtp.certificate:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        key = config.path(config.smtp.private_key) if config.smtp.private_key else None
        context.load_cert_chain(config.path(config.smtp.certificate), key)
    except OSError as error:
        raise OperatorError(f"smtp.certificate and smtp.private_key can't be loaded: {error}.") from None
    return context
