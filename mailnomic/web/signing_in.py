"""Signing in by a link in a mail. Members and strangers are treated alike, so nothing tells who is which."""

from urllib.parse import urlencode

from sqlalchemy import Connection
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from mailnomic.app.transaction import Transaction
from mailnomic.inbound.intake import UNPROVEN_PER_HOUR
from mailnomic.mail.addresses import is_address
from mailnomic.notices import letters
from mailnomic.store import passes
from mailnomic.store.outbox import ANSWER
from mailnomic.web.visits import PlayContext, Visit


def routes(play_context: PlayContext) -> list[Route]:
    return [
        Route("/play", lambda request: RedirectResponse("play/", 303)),
        play_context.route("sign-in", "POST", ask_for_link),
        play_context.route("enter", "GET", show_door),
        play_context.route("enter", "POST", enter, if_stale=enter_again),
        play_context.route("sign-out", "POST", sign_out),
    ]


def ask_for_link(visit: Visit) -> Response:
    address = visit.form.get("address", "").strip().lower()
    if not is_address(address) or visit.service.address.matches(address):
        return visit.page("sign_in.html", 422, typed=address, problem="That doesn't look like your mail address.")
    with visit.service.transaction() as transaction:
        _send_link(transaction, address)
    advice = f"A link is on its way to {address}, unless too many were asked for in the last hour."
    return visit.notice("Look in your mail", advice)


def _send_link(transaction: Transaction, address: str) -> None:
    limits = {f"link {address}": UNPROVEN_PER_HOUR}
    if transaction.person_at(transaction.addresses.get(address)) is None:
        limits["strangers"] = transaction.config.limits.strangers_per_hour
    if transaction.inbox.admit(transaction.now, limits):
        token = passes.issue(transaction.connection, passes.LINK, address, transaction.now)
        link = f"{transaction.config.web_url}play/enter?token={token}"
        draft = transaction.write(letters.sign_in(transaction.config.game.name, link), None)
        transaction.send(transaction.address(address), draft, ANSWER)


def show_door(visit: Visit) -> Response:
    """Mail scanners open every link, so opening it spends nothing. Pressing the button does."""
    token = visit.form.get("token", "")
    with visit.service.database.reading() as connection:
        address = passes.link_holder(connection, token, visit.cookie, visit.service.clock())
        return visit.page("enter.html", token=token, address=address) if address else _spent(visit, connection)


def enter(visit: Visit) -> Response:
    with visit.service.locked() as connection:
        address = passes.spend_link(connection, visit.form.get("token", ""), visit.cookie, visit.service.clock())
        return visit.sign_in(connection, address) if address else _spent(visit, connection)


def enter_again(visit: Visit) -> Response:
    """A second click finds its form stale if the first has already brought the session's cookie."""
    with visit.service.database.reading() as connection:
        if visit.address(connection) is None:
            return visit.stale()
    return visit.go_to("enter?" + urlencode({"token": visit.form.get("token", ""), "again": "yes"}))


def _spent(visit: Visit, connection: Connection) -> Response:
    if address := visit.address(connection):
        if "again" in visit.form:
            return visit.go_to("./")
        advice = f"That link has been used, or is too old. This browser is signed in as {address.address}."
        return visit.page("notice.html", heading="You are signed in already", text=advice, onward=True)
    return visit.page("sign_in.html", typed="", problem="That link has been used, or is too old. Ask for a new one.")


def sign_out(visit: Visit) -> Response:
    with visit.service.locked() as connection:
        passes.revoke(connection, visit.cookie)
    response = visit.go_to("./")
    response.headers["clear-site-data"] = '"cache"'  # which may hold previews, kept for the Back button
    return response
