"""The pages of someone who is signed in."""

from collections.abc import Callable
from functools import partial
from typing import Any

from starlette.responses import Response
from starlette.routing import Route

from mailnomic.app.service import Snapshot
from mailnomic.engine.entities import Person
from mailnomic.engine.game import Game
from mailnomic.notices import views
from mailnomic.store.addresses import Address
from mailnomic.store.inbox import Inbox
from mailnomic.web import receipts
from mailnomic.web.forms import forms_for
from mailnomic.web.table import groups_for
from mailnomic.web.visits import PlayContext, Visit

Page = tuple[str, dict[str, Any]]
View = Callable[[Visit, Snapshot, Address, Person | None], Page | None]
_WORDS = ("arg_title", "text", "effects")


def routes(play_context: PlayContext) -> list[Route]:
    pages = {"": table, "form": form, "docket": docket, "receipt": receipt}
    return [play_context.route(path, "GET", partial(show, view=view)) for path, view in pages.items()]


def show(visit: Visit, view: View, status: int = 200, **more: Any) -> Response:
    with visit.play_context.viewer.snapshot() as snapshot:
        address = visit.address(snapshot.connection)
        if address is None:
            return _signed_out(visit)
        person = views.person_at(snapshot.game, address)
        found = view(visit, snapshot, address, person)
        if found is None:
            return _missing(visit)
        schedule = visit.service.config.schedule
        when = views.closing_time(
            snapshot.game, schedule, schedule.after(snapshot.head.day_began), visit.service.clock()
        )
        shared = {"game": snapshot.game, "person": person, "signed_in": True, "closing_time": when}
        return visit.page(found[0], status, **shared | found[1] | more)


def _signed_out(visit: Visit) -> Response:
    return unsent(visit, "signed out", 403) if visit.is_post else visit.page("sign_in.html", typed="", problem="")


def _missing(visit: Visit) -> Response:
    if visit.is_post:
        return unsent(visit, "gone", 404)
    reason = "It may be for someone else, from a rule that has gone, or have nothing to act on yet."
    return visit.play_context.trouble("/play/", 404, "There is no such page", reason)


def unsent(visit: Visit, why: str, status: int) -> Response:
    """Gives back what was typed, when its form can't be shown."""
    fields = {name: value for name, value in visit.form.items() if name not in ("form_token", "nonce", "try", "sure")}
    typed = {name: value for name, value in fields.items() if value and (name in _WORDS or name.startswith("arg_"))}
    return visit.page("unsent.html", status, why=why, fields=fields, typed=typed)


def table(visit: Visit, snapshot: Snapshot, address: Address, person: Person | None) -> Page:
    return "table.html", {"groups": groups_for(snapshot.game, person)}


def form(visit: Visit, snapshot: Snapshot, address: Address, person: Person | None) -> Page | None:
    """The form that was asked for or sent comes first, and then the command's others."""
    every = sorted(forms_for(snapshot.game, person), key=lambda each: each.pattern != visit.form.get("pattern"))
    name = next((each.name for each in every if each.pattern == visit.form.get("pattern")), visit.form.get("command"))
    forms = [each for each in every if each.name == name]
    typed = _words_so_far(snapshot.game, person, visit.form.get("arg_proposal", "")) | visit.form
    return ("form.html", {"forms": forms, "typed": typed, "news": [], "problem": ""}) if forms else None


def _words_so_far(game: Game, person: Person | None, proposal: str) -> dict[str, str]:
    """A proposal's words, to be edited. The Emperor starts from those of the verdict, which nobody else may see."""
    submission = game.state.submissions.get(_number(proposal.lstrip("P")))
    if submission is None:
        return {}
    verdict = submission.verdict if submission.verdict and person == game.moderator else {}
    words = {"text": verdict.get("text", submission.text), "effects": verdict.get("effects", submission.effects)}
    return words | {"arg_comment": verdict.get("comment", "")}


def docket(visit: Visit, snapshot: Snapshot, address: Address, person: Person | None) -> Page | None:
    if person not in (snapshot.game.moderator, snapshot.game.clerk):
        return None
    forms = forms_for(snapshot.game, person)[::-1]
    patterns = {each.name: each.pattern for each in forms}
    rewordings = {each.name: each.pattern for each in forms if each.has_text}
    text = _own_receipt(visit, snapshot, address)
    context = {"news": receipts.news_in(text) if text else [], "at": _number(visit.form.get("at", ""))}
    return "docket.html", context | {"patterns": patterns, "rewordings": rewordings}


def receipt(visit: Visit, snapshot: Snapshot, address: Address, person: Person | None) -> Page | None:
    text = _own_receipt(visit, snapshot, address)
    return ("receipt.html", {"paragraphs": receipts.in_full(text, snapshot.game, person)}) if text else None


def _own_receipt(visit: Visit, snapshot: Snapshot, address: Address) -> str | None:
    mail = Inbox(snapshot.connection).get(_number(visit.form.get("number", "")))
    return mail.receipt if mail and mail.sender == address.address else None


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0
