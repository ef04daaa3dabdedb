"""One request under /play: who is asking, what they posted, and whether the post came from a page of ours."""

import hashlib
import hmac
import secrets
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

from sqlalchemy import Connection
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from mailnomic.app.service import GameService, GameViewer
from mailnomic.engine.words import storable
from mailnomic.mail.addresses import without_keys
from mailnomic.site.publisher import site_templates
from mailnomic.store import passes
from mailnomic.store.addresses import Address, AddressBook

COOKIE = "mailnomic"
MAX_FORM_BYTES = 400_000  # room for the longest text, however it is encoded
Handler = Callable[["Visit"], Response]


class PlayContext:
    """What all of /play shares."""

    def __init__(self, service: GameService, viewer: GameViewer, is_demo: bool) -> None:
        self.service, self.viewer, self.templates = service, viewer, site_templates(service.config)
        self.templates.globals.update(is_demo=is_demo, root="../", path="play", play="./", is_past=False)

    def route(
        self, path: str, method: str, handler: Handler, if_stale: Handler | None = None, most: int = MAX_FORM_BYTES
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            visit = Visit(self, request)
            refusal = await visit.read_form(most) if visit.is_post else None
            answer = (if_stale or Visit.stale) if visit.is_stale else handler
            return visit.with_cookie(refusal or await run_in_threadpool(answer, visit))

        return Route(f"/play/{path}", endpoint, methods=[method])

    def trouble(self, path: str, status: int, heading: str, text: str) -> Response:
        """A page that can stand at any address, and needs nothing of the game."""
        root = "../" * (path.count("/") - 1)
        context = {"root": root, "path": "", "play": f"{root}play/", "heading": heading, "text": text}
        return HTMLResponse(self.templates.get_template("play/trouble.html").render(context), status)


class Visit:
    def __init__(self, play_context: PlayContext, request: Request) -> None:
        self.play_context, self.service, self.request = play_context, play_context.service, request
        # Before signing in, the cookie is only what the forms' token is tied to.
        self.cookie = request.cookies.get(COOKIE) or secrets.token_hex(20)
        self.form = {name: _clean(value) for name, value in request.query_params.items()}
        self.is_post = request.method == "POST"

    @property
    def form_token(self) -> str:
        return hashlib.sha256(f"form {self.cookie}".encode("utf-8", "replace")).hexdigest()

    async def read_form(self, most: int) -> Response | None:
        """Returns a refusal, if there is one."""
        body = b""
        async for piece in self.request.stream():
            if len(body := body + piece) > most:
                return self.notice("That is too long", f"A form takes at most {most // 1000} kB.", 413)
        fields = parse_qsl(body.decode("utf-8", "replace"), keep_blank_values=True)[:1000]
        self.form = {name: _clean(value) for name, value in fields}
        is_foreign = self.request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none")
        return self.stale() if is_foreign else None

    @property
    def is_stale(self) -> bool:
        token = self.form.get("form_token", "")
        return self.is_post and not hmac.compare_digest(token.encode(), self.form_token.encode())

    def stale(self) -> Response:
        advice = "Nothing was done. Go back, load the page again, and resend it. The site needs its one cookie."
        return self.notice("That form has gone stale", advice, 403)

    def address(self, connection: Connection) -> Address | None:
        """Whom this browser is signed in as."""
        address = passes.holder(connection, passes.SESSION, self.cookie, self.service.clock())
        return AddressBook(connection).get(address) if address else None

    def sign_in(self, connection: Connection, address: str) -> Response:
        passes.revoke(connection, self.cookie)
        self.cookie = passes.issue(connection, passes.SESSION, address, self.service.clock())
        return self.go_to("./")

    def page(self, template: str, status: int = 200, **context: Any) -> Response:
        context = {"form_token": self.form_token, "nonce": secrets.token_hex(8), "signed_in": False} | context
        return HTMLResponse(self.play_context.templates.get_template(f"play/{template}").render(context), status)

    def notice(self, heading: str, text: str, status: int = 200) -> Response:
        return self.page("notice.html", status, heading=heading, text=text)

    def go_to(self, relative: str) -> Response:
        return RedirectResponse(relative, 303)

    def with_cookie(self, response: Response) -> Response:
        """With no path given, the browser keeps it for the folder that it asked in, whatever a proxy calls that."""
        # A browser won't post again to go Back, so it must be let keep the page that answered a post.
        response.headers["cache-control"] = "private, no-cache" if self.is_post else "no-store"
        if self.cookie != self.request.cookies.get(COOKIE) and response.status_code < 400:
            secure = self.service.config.web_url.lower().startswith("https:")
            response.set_cookie(
                COOKIE, self.cookie, passes.LIFETIMES[passes.SESSION], path=None, secure=secure, httponly=True
            )
        return response


def _clean(text: str) -> str:
    return without_keys(storable(text.replace("\r\n", "\n").replace("\r", "\n")))
