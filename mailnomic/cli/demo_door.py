"""The demo's door: take any seat with one click, and read anyone's mail. A real game never has these routes."""

import email
import email.policy
from email.message import EmailMessage
from functools import lru_cache
from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

from mailnomic.notices import views
from mailnomic.store.addresses import AddressBook
from mailnomic.web.visits import PlayContext, Visit


@lru_cache(maxsize=1000)
def _read(file: Path) -> EmailMessage:
    return email.message_from_bytes(file.read_bytes(), policy=email.policy.default)


def mail_in(maildir: Path, address: str) -> list[EmailMessage]:
    """Latest first."""
    files = sorted((maildir / "new").glob("*"), key=lambda file: -file.stat().st_mtime_ns)
    return [mail for mail in map(_read, files) if mail["To"] == address]


def text_of(mail: EmailMessage) -> str:
    body = mail.get_body(("plain",))
    return str(body.get_content()) if body else ""


def door(play_context: PlayContext) -> list[Route]:
    return [play_context.route("demo", "GET", show_seats), play_context.route("demo", "POST", take_seat)]


def show_seats(visit: Visit) -> Response:
    with visit.play_context.viewer.snapshot() as (game, connection, _):
        addresses = AddressBook(connection).all_main()
        seats = {addresses[person.id].address: person for person in views.members(game) if person.id in addresses}
        reading = visit.form.get("mail", "")
        mails = [(mail["Subject"], text_of(mail)) for mail in mail_in(visit.service.config.path("outbox"), reading)]
        return visit.page("demo.html", game=game, seats=seats, reading=seats.get(reading), mails=mails)


def take_seat(visit: Visit) -> Response:
    with visit.service.locked() as connection:
        return visit.sign_in(connection, visit.form.get("address", ""))
