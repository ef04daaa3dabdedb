"""Each page of the site: its path, its template, and what goes into it."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment
from markupsafe import Markup

from mailnomic.app.service import Snapshot
from mailnomic.engine import law
from mailnomic.engine.entities import Player, Submission
from mailnomic.engine.facts import Fact
from mailnomic.engine.rulebook import SCRIPT
from mailnomic.mechanics.proclaiming import Directive
from mailnomic.notices import views
from mailnomic.notices.day_summary import summary_of
from mailnomic.rulesets.game21 import exaltation
from mailnomic.site.changes import Changes
from mailnomic.site.chart import MAX_LINES, chart_of
from mailnomic.site.markup import SUBMISSIONS_PER_PAGE, page_of
from mailnomic.store.journal import Journal

LEDGER_PAGE = 200
OPEN_DAY_NOTES = 100  # until it closes, a Day's gazette shows only its latest news
FEED_DAYS = 30


class Page(NamedTuple):
    path: str
    template: str | None  # None for a page that is to be removed
    context: dict[str, Any]


@dataclass
class Memory:
    """What is kept from one publishing to the next, so that a move costs little however large the game."""

    headlines: dict[str, list[str]] = field(default_factory=dict)  # each closed Day's, with its time
    series: dict[int, dict[int, int]] = field(default_factory=dict)  # each charted player's Groats by Day
    scores: dict[int, tuple[object, Markup]] = field(default_factory=dict)  # each person's rows, and what they rest on


class Pages:
    def __init__(self, snapshot: Snapshot, folder: Path, templates: Environment, memory: Memory) -> None:
        self.game, self.state, self.journal = snapshot.game, snapshot.game.state, Journal(snapshot.connection)
        self.folder, self.templates, self.memory, self.headlines = folder, templates, memory, memory.headlines
        self.day_began = datetime.fromtimestamp(int(snapshot.head.day_began), UTC).isoformat()
        self.undone = self.game.undone()

    def changed_by(self, changes: Changes, afresh: bool) -> Iterator[Page]:
        """The most read come first, as making them all takes seconds in a large game."""
        yield from (Page(name, name, {}) for name in ("style.css", "seal.svg") if afresh)
        yield from (self._front(), self._scores(changes))
        if changes.law:
            yield from self._law(changes.days)
        if changes.logs:
            yield from self._proposals(changes.logs)
        yield from (self._day(day) for day in sorted(changes.days, reverse=True) if 0 < day <= self.game.day)
        if changes.calendar:
            yield from self._undone_days()
            yield from self._calendar()
        for id in sorted(changes.players):
            yield from self._player(id, afresh=id in changes.renamed)

    def _standing_notes(self, notes: list[Fact]) -> list[Fact]:
        return [note for note in notes if note.act not in self.undone]

    def _front(self) -> Page:
        today = self.game.day
        notes = self.journal.latest_notes(today, 40)
        if len(notes) < 40:
            notes = self.journal.latest_notes(today - 1, 40) + notes
        news = views.told(self._standing_notes(notes))[::-1][:12]
        context = {"news": news, "directives": self.state.every(Directive), "leaders": views.leaders(self.game, 5)}
        return Page("index.html", "index.html", context)

    def _scores(self, changes: Changes) -> Page:
        game, ruled = self.game, self.game.in_force(exaltation.RULE)
        people = [(person, players) for person in views.members(game) if (players := person.players)]
        people.sort(key=lambda each: (-sum([p.exalted for p in each[1]]), -sum([p.score for p in each[1]])))
        charted = heapq.nlargest(MAX_LINES, (p for _, own in people for p in own), key=lambda p: (p.score, -p.id))
        needed = cache(partial(exaltation.groats_needed, game))
        rows = []
        for person, players in people:
            goals = {player.id: needed(player.score) if ruled and player.in_play else None for player in players}
            if self.memory.scores.get(person.id, [None])[0] != goals or not changes.players.isdisjoint(goals):
                html = self.templates.get_template("site/score.html").render(
                    game=game, person=person, goals=goals, needed=ruled
                )
                self.memory.scores[person.id] = goals, Markup(html)
            rows.append(self.memory.scores[person.id][1])
        chart = chart_of({player: self._balances(player) for player in charted}, game.day)
        return Page("scores.html", "scores.html", {"rows": Markup("\n".join(rows)), "chart": chart, "needed": ruled})

    def _balances(self, player: Player) -> dict[int, int]:
        if player.id not in self.memory.series:
            self.memory.series[player.id] = self.journal.scores_by_day(player.id)
        closed = {day: groats for day, groats in self.memory.series[player.id].items() if day < self.game.day}
        return closed | {self.game.day: player.score}

    @cached_property
    def _editions(self) -> list[Fact]:
        return self._standing_notes(self.journal.notes("edition", None))

    @cached_property
    def _edition_days(self) -> list[int]:
        return sorted({note.day for note in self._editions})

    def _law(self, days: set[int]) -> Iterator[Page]:
        game, rules = self.game, [rule for _, rule in sorted(self.state.rules.items())]
        context = {
            "rules": [rule for rule in rules if rule.in_force],
            "repealed": [rule for rule in rules if not rule.in_force],
            "readings": {mechanic.name: mechanic.reading for mechanic in game.mechanics},
            "provisions": {rule.id: law.provisions_of(game, rule) for rule in rules},
            "ruleless": [
                p for p in self.state.provisions.values() if p.in_force and not p.rule_id and p.sort != SCRIPT
            ],
            "edition_days": self._edition_days,
        }
        yield from (Page(name, name, context) for name in ("rules.html", "rules.txt"))
        yield Page("howto.html", "howto.html", {"offers": views.offers(game)})
        said = [note for event in ("proclamation", "directive") for note in self.journal.notes(event, None)]
        said = sorted(self._standing_notes(said), key=lambda note: -note.position)
        yield Page("proclamations.html", "proclamations.html", {"notes": said})
        yield from self._histories()
        for day in sorted(days):
            yield self._ruleset_after(day) if day in self._edition_days else Page(f"rules/day-{day}.html", None, {})

    def _histories(self) -> Iterator[Page]:
        for number in range(1, self.state.counters.get("rules", 0) + 1):
            if rule := self.state.rules.get(number):
                editions = [note for note in self._editions if note.new["number"] == number]
                yield Page(f"rules/{number}.html", "history.html", {"rule": rule, "editions": editions})
            elif number > self.state.counters["rules"] - 1000:
                yield Page(f"rules/{number}.html", None, {})

    def _ruleset_after(self, day: int) -> Page:
        latest = {note.new["number"]: note.new for note in self._editions if note.day <= day}
        rules = [rule for _, rule in sorted(latest.items()) if rule["in_force"]]
        return Page(f"rules/day-{day}.html", "ruleset.html", {"day": day, "rules": rules})

    def _proposals(self, logs: set[int]) -> Iterator[Page]:
        submissions, last = self.state.submissions, page_of(max(self.state.submissions, default=1))
        undecided = self.state.undecided["proposal"] + self.state.undecided["point"]
        decided = [each for each in submissions.values() if each.status != "undecided"]
        decided.sort(key=lambda each: (each.decided_on, each.id), reverse=True)
        context = {"undecided": undecided, "decided": decided[:SUBMISSIONS_PER_PAGE], "last": last}
        yield Page("proposals.html", "proposals.html", context)
        for page in sorted(logs | {max(1, last - 1)}):  # the last but one may have gained a link to the last
            numbers = range((page - 1) * SUBMISSIONS_PER_PAGE + 1, page * SUBMISSIONS_PER_PAGE + 1)
            on_it = [submissions[number] for number in numbers if number in submissions]
            yield Page(f"proposals/{page}.html", "log.html", {"submissions": on_it, "page": page, "last": last})

    def _day(self, day: int) -> Page:
        game = self.game
        closed = day < game.day or (game.realm.over and day == game.day)
        notes = (
            self.journal.notes(None, range(day, day + 1)) if closed else self.journal.latest_notes(day, OPEN_DAY_NOTES)
        )
        summary = summary_of(game, day, notes, self.undone)
        if closed:
            self.headlines[str(day)] = [summary.headline, self.headlines.get(str(day), ["", self.day_began])[1]]
        else:
            self.headlines.pop(str(day), None)
        seals = [note.new for note in self._seals if note.new["for_day"] == day]
        context = {"summary": summary, "closed": closed, "abridged": not closed and len(notes) == OPEN_DAY_NOTES}
        context |= {"seals": seals, "secrets": self._secrets, "ruleset": self._last_edition_before(day)}
        return Page(f"days/{day}.html", "day.html", context)

    def _undone_days(self) -> Iterator[Page]:
        for file in (self.folder / "days").glob("[0-9]*.html"):
            if file.stem.isdecimal() and int(file.stem) > self.game.day:
                self.headlines.pop(file.stem, None)
                yield Page(f"days/{file.name}", None, {})

    @cached_property
    def _seals(self) -> list[Fact]:
        return self.journal.notes("seal", None)

    @cached_property
    def _secrets(self) -> dict[int, str]:
        return {note.new["serial"]: note.new["secret"] for note in self.journal.notes("secret", None)}

    def _last_edition_before(self, day: int) -> int:
        return max((each for each in self._edition_days if each < day), default=0)

    def _calendar(self) -> Iterator[Page]:
        days = sorted(((int(day), headline, time) for day, (headline, time) in self.headlines.items()), reverse=True)
        yield Page("days.html", "days.html", {"days": days})
        latest = [(day, headline, time, self._story_lines(day)) for day, headline, time in days[:FEED_DAYS]]
        yield Page("feed.xml", "feed.xml", {"days": latest, "updated": self.day_began})

    def _story_lines(self, day: int) -> list[str]:
        return [note.text for note in views.told(self._standing_notes(self.journal.latest_notes(day, 40)))]

    @cached_property
    def _by_author(self) -> dict[int, list[Submission]]:
        found: dict[int, list[Submission]] = {}
        for _, submission in sorted(self.state.submissions.items(), reverse=True):
            found.setdefault(submission.player_id, []).append(submission)
        return found

    def _player(self, id: int, afresh: bool) -> Iterator[Page]:
        """Full pages of a ledger never change, so each is written once."""
        if (player := self.state.players.get(id)) is None:
            yield Page(f"players/{id}.html", None, {})
            return
        length = self.journal.ledger_length(id)
        archived = (length - 1) // LEDGER_PAGE if length else 0
        context = {"player": player, "submissions": self._by_author.get(id, [])[:50], "page": None}
        yield Page(
            f"players/{id}.html",
            "player.html",
            context | {"ledger": self.journal.ledger(id, length - archived * LEDGER_PAGE), "earlier": archived},
        )
        written = (page for page in range(archived, 0, -1) if (self.folder / f"players/{id}-{page}.html").exists())
        done = 0 if afresh else next(written, 0)
        for page in range(1, archived + 1):
            if page > done:
                ledger = self.journal.ledger(id, LEDGER_PAGE, skipping=length - page * LEDGER_PAGE)
                yield Page(
                    f"players/{id}-{page}.html",
                    "player.html",
                    context | {"ledger": ledger, "earlier": page - 1, "page": page},
                )
