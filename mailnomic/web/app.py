"""The routes, and the headers and limits that apply to them all."""

import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mailnomic.app.service import GameService, GameViewer
from mailnomic.notices import views
from mailnomic.store.database import StorageError
from mailnomic.web import moving, playing, signing_in
from mailnomic.web.site_files import SiteFiles
from mailnomic.web.visits import PlayContext

POSTS_PER_MINUTE = 120  # from one client
_POLICY = (
    b"default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; form-action 'self'; "
    b"frame-ancestors 'none'; base-uri 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]
_NOT_FOUND = 404, "There is no such page", "Nothing is filed at this address."
_FLOODED = 429, "Too many requests", "Nothing was done. Wait a minute, then go back and send it again."
_UNAVAILABLE = 503, "The game can’t be reached", "Nothing was done. Try again shortly."

# Makes routes of its own, given the context of /play. The demo's door is the only one.
ExtraRoutes = Callable[[PlayContext], Sequence[BaseRoute]]


def make_app(
    service: GameService,
    viewer: GameViewer,
    health: Callable[[], dict[str, Any]],
    extra_routes: ExtraRoutes | None = None,
) -> ASGIApp:
    def state(request: Request) -> Response:
        with viewer.snapshot() as snapshot:
            text = json.dumps(service.address.alone_in_all(views.public_state(snapshot.game)), ensure_ascii=False)
        return Response(text, media_type="application/json", headers={"cache-control": "no-cache"})

    def healthz(request: Request) -> Response:
        report = health()
        return JSONResponse(report, 503 if report["status"] == "stuck" else 200, {"cache-control": "no-store"})

    def unavailable(request: Request, error: Exception) -> Response:
        return play_context.trouble(request.scope["path"], *_UNAVAILABLE)

    def not_found(request: Request, error: Exception) -> Response:
        return play_context.trouble(request.scope["path"], *_NOT_FOUND)

    site = service.config.path("site")
    site.mkdir(exist_ok=True)
    play_context = PlayContext(service, viewer, is_demo=extra_routes is not None)
    routes: list[BaseRoute] = [
        Route("/api/state", state),
        Route("/healthz", healthz),
        *signing_in.routes(play_context),
        *playing.routes(play_context),
        *moving.routes(play_context),
    ]
    routes += [
        *(extra_routes(play_context) if extra_routes else ()),
        Mount("/", SiteFiles(directory=site, html=True)),
    ]
    app = Starlette(routes=routes, exception_handlers={StorageError: unavailable, 404: not_found})
    app.router.redirect_slashes = False
    return _Middleware(app, play_context, unquote(urlsplit(service.config.web_url).path).rstrip("/"))


class _Middleware:
    """Every link and redirect is relative, so a sub-path needs only its prefix taken off, if a proxy left it on."""

    def __init__(self, app: ASGIApp, play_context: PlayContext, prefix: str) -> None:
        self.app, self.play_context, self.prefix = app, play_context, prefix
        self.minute, self.posts = 0, Counter[str]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        if self.prefix and scope["path"] == self.prefix:
            answer: ASGIApp = self._with_its_slash(scope)
        else:
            if scope["path"].startswith(self.prefix + "/"):
                scope = dict(scope, path=scope["path"].removeprefix(self.prefix))
            answer = self._refusal(scope) or self.app
        await answer(scope, receive, send_with_headers)

    def _with_its_slash(self, scope: Scope) -> Response:
        folder, query = quote(self.prefix.rpartition("/")[2]), scope["query_string"].decode("latin-1")
        return RedirectResponse(f"{folder}/?{query}" if query else f"{folder}/")

    def _refusal(self, scope: Scope) -> Response | None:
        if any(part.startswith(".") for part in scope["path"].split("/")):  # such as the .git of a published site
            return self.play_context.trouble(scope["path"], *_NOT_FOUND)
        if scope["method"] == "POST" and self._is_flooding(scope):
            response = self.play_context.trouble(scope["path"], *_FLOODED)
            response.headers["retry-after"] = "60"
            return response
        return None

    def _is_flooding(self, scope: Scope) -> bool:
        if (minute := int(time.monotonic() // 60)) != self.minute:
            self.minute, self.posts = minute, Counter()
        client = (scope.get("client") or [""])[0]
        self.posts[client] += 1
        return self.posts[client] > POSTS_PER_MINUTE
