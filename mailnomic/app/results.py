"""The mail that ends each Day. What all readers share is written once, since a large game has hundreds of them."""

import html

from mailnomic.app.transaction import Transaction
from mailnomic.engine.facts import Fact
from mailnomic.engine.undo import players_in
from mailnomic.mail.composing import Draft
from mailnomic.notices import views
from mailnomic.notices.day_summary import DaySummary, summary_of
from mailnomic.notices.quote_guard import disarm
from mailnomic.store.outbox import BULLETIN

MAX_EVENTS = 60  # in each part of the story
MAX_OWN_EVENTS = 15
_ROUTINE = ("gift", "purchase", "dealing", "shown", "paid", "waking", "delivery", "voted", "joined")
_OWN_PART = "\0"


def send(transaction: Transaction, day: int) -> None:
    game = transaction.game
    notes = game.all_notes(None, range(day, day + 1))
    summary = summary_of(day, notes, game.undone())
    if summary.is_quiet:
        return
    left_out = _abridge(summary)
    seals = [note.new["seal"] for note in notes if note.subject == "seal"]
    shared = {"summary": summary, "left_out": len(left_out), "seal": seals[-1], "own_part": _OWN_PART}
    text = transaction.write("results.txt", None, **shared)
    page = transaction.renderer.render("results.html", game=game, closing_time=transaction.closing_time, **shared)
    subject = transaction.subject(
        f"{game.winner} wins on Day {day}" if game.realm.over else f"Day {day}: {summary.headline}"
    )
    missed = _by_person(transaction, left_out)
    addresses = transaction.addresses.all_main()
    for person in views.members(game):
        if (address := addresses.get(person.id)) and not address.muted:
            own = transaction.renderer.render("own.txt", game=game, reader=person, events=missed.get(person.id, []))
            own = disarm(game, own)
            draft = Draft(subject, text.replace(_OWN_PART, own.rstrip("\n")), page.replace(_OWN_PART, _as_html(own)))
            transaction.send(address, draft, BULLETIN)


def _abridge(summary: DaySummary) -> list[Fact]:
    """Cuts each long part down to what matters most, and returns what was cut."""
    left_out = []
    for part in (summary.play, summary.close, summary.dawn):
        by_weight = sorted(
            range(len(part)), key=lambda at: (part[at].subject != "judged", part[at].subject in _ROUTINE)
        )
        left_out += [part[at] for at in sorted(by_weight[MAX_EVENTS:])]
        part[:] = [part[at] for at in sorted(by_weight[:MAX_EVENTS])]
    return left_out


def _by_person(transaction: Transaction, notes: list[Fact]) -> dict[int, list[Fact]]:
    found: dict[int, list[Fact]] = {}
    players = transaction.game.state.players
    for note in notes:
        for person in {players[id].person_id for id in players_in(note) if id in players}:
            found.setdefault(person, []).append(note)
    return {person: own[-MAX_OWN_EVENTS:] for person, own in found.items()}


def _as_html(text: str) -> str:
    return html.escape(text.strip("\n")).replace("\n", "<br>\n")
