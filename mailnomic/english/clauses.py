"""Turns each stored clause into the hooks or the command that enforce it."""

import hashlib
import json
import re
from collections.abc import Callable
from typing import Any, cast

from mailnomic.engine.deeds import Deed
from mailnomic.engine.entities import Player, Provision
from mailnomic.engine.errors import Refusal
from mailnomic.engine.events import BEFORE, ON, Commanded, Event, Gain
from mailnomic.engine.game import Game
from mailnomic.engine.kinds import Goods, Kind
from mailnomic.engine.words import fold, plural, shortened
from mailnomic.english import tree
from mailnomic.english.evaluating import Evaluator, Occasion
from mailnomic.english.tree import OTHER, PLAYER, Tree

Run = Callable[[Evaluator, Any], None]
_OWN_EVENTS = {
    "dawn": "dawn",
    "dusk": "dusk",
    "judged": "judged",
    "gain": "gain",
    "loss": "loss",
    "repealed": "repealed",
}
_MAX_ROUNDS = 100  # of one clause coming true again at once


class Enforced:
    """One clause of one reading."""

    def __init__(self, provision: Provision, clause: Tree, text: str) -> None:
        self.provision, self.clause, self.text = provision, clause, text
        # What it has to remember is kept under a name that an amendment of other sentences doesn't change.
        self.key = f"rule {provision.rule_id} {hashlib.sha256(json.dumps(clause).encode()).hexdigest()[:10]}"

    def hooks(self) -> list[tuple[str, str, Run]]:
        sort, *terms = self.clause
        if sort == "when":
            return [(ON, self._event_name(terms[0]), self._when)]
        if sort in ("as_soon_as", "while"):
            return [(ON, "check", self._as_soon_as if sort == "as_soon_as" else self._while)]
        if sort == "instead":
            return [(BEFORE, terms[0], self._instead)]
        hooks: dict[str, list[tuple[str, str, Run]]] = {
            "ban": [(BEFORE, "command", self._ban)],
            "limit": [(BEFORE, "command", self._limit)],
            "cap": [(BEFORE, "command", self._refuse_past_the_cap), (BEFORE, "gain", self._cap)],
            "verdict": [(BEFORE, "judging", self._verdict)],
            "start": [(ON, "created", self._start)],
            "trait": [(ON, "created", self._first_value)],
        }
        return hooks.get(sort, [])

    def _deed(self, name: str) -> Deed:
        return self.provision.state.ruleset.deeds.get(name) or Deed(name, command=name)

    def _event_name(self, event: Tree) -> str:
        return self._deed(event[1]).event or "command" if event[0] == "deed" else _OWN_EVENTS.get(event[0]) or event[1]

    def concerns(self, event: Event) -> bool:
        """A quick test, as most clauses care for few of the events that they hear."""
        sort, first = self.clause[:2]
        if (
            (sort == "when" and first[0] in ("gain", "loss"))
            or (sort == "instead")
            or (sort == "cap" and isinstance(event, Gain))
        ):
            name = first[1] if sort == "when" else self.clause[2] if sort == "instead" else first
            what = cast(Gain, event).what
            return fold(name) in what.spellings or what.family == name
        if isinstance(event, Commanded):
            name = "buy" if sort == "cap" else first[1] if sort == "when" else first
            return f"{event.command} ".startswith(f"{self._deed(name).command} ")
        return not (sort == "when" and first[0] == "judged") or cast(Any, event).verdict in first[1]

    def _occasions(self, rule: Evaluator, event: Event) -> list[Occasion]:
        first = self.clause[1]
        if first in (["dawn", True], ["dusk", True]):
            return [Occasion({PLAYER: each}) for each in rule.verbs.players()]
        if first[0] == "deed" and (doers := self._deed(first[1]).doers):
            return [Occasion({PLAYER: each}) for each in doers(event)]
        return [occasion_of(rule.game, event)]

    def _when(self, rule: Evaluator, event: Event) -> None:
        _, _, condition, statements, first_only = self.clause
        for now in [each for each in self._occasions(rule, event) if rule.holds(condition, each)]:
            if self._is_still_open(rule, first_only):
                rule.run(statements, now)

    def _is_still_open(self, rule: Evaluator, first_only: str | None) -> bool:
        """For "the first player to …". Asking uses it up."""
        realm, period = rule.game.realm, rule.game.day if first_only == "day" else 0
        if first_only and rule.kept(realm, f"{self.key} first", None) == period:
            return False
        if first_only:
            rule.verbs.keep(realm, f"{self.key} first", period)
        return True

    def _as_soon_as(self, rule: Evaluator, event: Event) -> None:
        _, condition, statements, first_only = self.clause
        realm = rule.game.realm
        for _ in range(_MAX_ROUNDS):
            known = rule.kept(realm, self.key, [])
            now = [each for each in rule.verbs.players() if rule.holds(condition, Occasion({PLAYER: each}))]
            fresh = [each for each in now if each.id not in known]
            if [each.id for each in now] != known:
                rule.verbs.keep(realm, self.key, [each.id for each in now])
            if not fresh or not self._is_still_open(rule, first_only):
                return
            if statements == [["do", PLAYER, None, [["win"]], []]]:
                rule.verbs.declare_winners(fresh)
            for player in fresh:
                rule.run(statements, Occasion({PLAYER: player}))
        raise ValueError("it was set off again and again")

    def _while(self, rule: Evaluator, _: Event) -> None:
        _, condition, title = self.clause
        for player in rule.verbs.players():
            if rule.holds(condition, Occasion({PLAYER: player})) != bool(held := rule.count(player, title)):
                (rule.verbs.lose if held else rule.verbs.gain)(player, Goods(rule.kind(title)))

    def _refuse(self, game: Game) -> Refusal:
        return game.refusal(f'It says: "{shortened(self.text, 300)}"')

    def _ban(self, rule: Evaluator, event: Commanded) -> None:
        if rule.holds(self.clause[2], occasion_of(rule.game, event)):
            raise self._refuse(rule.game)

    def _limit(self, rule: Evaluator, event: Commanded) -> None:
        """The count is taken back with the command, if another rule refuses that."""
        _, name, condition, times, period = self.clause
        now, today = occasion_of(rule.game, event), 0 if period == "game" else rule.game.day
        if (player := now.people[PLAYER]) and rule.holds(condition, now):
            day, used = rule.kept(player, self.key, [today, 0])
            if today - day >= (period if type(period) is int else 1):
                day, used = today, 0
            used += now.amount if name == "buy" else 1
            if used > times:
                raise self._refuse(rule.game)
            rule.verbs.keep(player, self.key, [day, used])

    def _room(self, rule: Evaluator, player: Player) -> int:
        _, kind, most, condition = self.clause
        return max(0, most - rule.count(player, kind)) if rule.holds(condition, Occasion({PLAYER: player})) else 10**15

    def _refuse_past_the_cap(self, rule: Evaluator, event: Commanded) -> None:
        now = occasion_of(rule.game, event)
        if event.player and rule.holds(["ware", self.clause[1]], now) and now.amount > self._room(rule, event.player):
            raise self._refuse(rule.game)

    def _cap(self, rule: Evaluator, event: Gain) -> None:
        if event.amount > (room := self._room(rule, event.player)):
            if event.cause == "gift" and rule.game.vetoable:
                raise self._refuse(rule.game)
            event.amount, event.dropped, event.altered_by = room, not room, self.provision.rule_id

    def _instead(self, rule: Evaluator, event: Gain) -> None:
        _, _, _, cause, condition, amount, statements = self.clause
        now = Occasion({PLAYER: event.player}, amount=event.amount, proposal=event.proposal)
        now.ware = occasion_of(rule.game, rule.game.commanded).ware if rule.game.commanded else None
        if cause in (None, event.cause) and rule.holds(condition, now):
            event.amount, event.altered_by = max(0, rule.value(amount, now)), self.provision.rule_id
            event.dropped = not event.amount
            rule.run(statements, now)

    def _verdict(self, rule: Evaluator, event: Any) -> None:
        _, condition, verdict, statements = self.clause
        if rule.holds(condition, now := occasion_of(rule.game, event)):
            if event.verdict != verdict:
                event.verdict, event.altered_by = verdict, self.provision.rule_id
            rule.run(statements, now)

    def _start(self, rule: Evaluator, event: Any) -> None:
        rule.verbs.gain(event.player, Goods(rule.kind(self.clause[1]), self.clause[2]))

    def _first_value(self, rule: Evaluator, event: Any) -> None:
        _, name, _, _, of_the_game = self.clause
        if not of_the_game:
            rule.verbs.keep(event.player, name, rule.traits[name][3], show=True, lasting=True)

    # A new move

    @property
    def pattern(self) -> str:
        _, verb, thing, *_ = self.clause
        if thing is None:
            return str(verb)
        if thing[0] == "noun":
            return (
                f"{verb} [{'|'.join(dict.fromkeys([thing[1], plural(thing[1])])) if ' ' not in thing[1] else thing[1]}]"
            )
        if thing[0] == "trait":
            name = re.sub(r"[^a-z]", "", fold(thing[1])) or "place"
            choices = thing[2] if len(thing[2]) > 1 else thing[2] * 2  # or one word would be taken for a type's name
            return f"{verb} [to] <{name}:{'|'.join(choices)}>"
        return f"{verb} [to|at|on|with|for] <other:player>"

    def move(self, rule: Evaluator, player: Player, args: dict[str, Any]) -> None:
        game, (_, verb, thing, condition, statements) = rule.game, self.clause
        now = Occasion({PLAYER: player, OTHER: args.get("other")})
        place = next(iter(args.values())) if thing and thing[0] == "trait" else None
        if now.people[OTHER] == player:
            raise game.refusal(f"{player} must choose another player.")
        if place and rule.kept(player, thing[1], None) == place:
            raise game.refusal(f"{player}'s {thing[1]} is {place} already.")
        if not rule.holds(condition, now):
            raise self._refuse(game)
        whom = f" {args['other']}" if "other" in args else f" to {place}" if place else ""
        game.note(
            "move",
            f"{player} chose to {verb}{whom}.",
            player=player,
            **({"done_to": args["other"]} if "other" in args else {}),
        )
        rule.run([*statements, *([["do", PLAYER, None, [["trait", thing[1], place]], []]] if place else [])], now)


def occasion_of(game: Game, event: Event) -> Occasion:
    details = event.details()
    values = (
        [*details["args"].values()] if isinstance(event, Commanded) else [details.get("what"), details.get("other")]
    )
    goods = next((each for each in values if isinstance(each, Goods)), None)
    ware = goods.kind if goods else next((each for each in values if isinstance(each, Kind)), None)
    player = details.get("player") or details.get("author")
    other = next((each for each in values if isinstance(each, Player)), None)
    amount = details.get("amount", 1)
    if isinstance(event, Commanded):
        ware = ware or game.rulebook.kind(event.command.partition(" ")[2] or event.command)
        giver = other if event.command == "rob" else player
        amount = (goods.amount or (goods.kind.held_by(giver) if giver else 0)) if goods else event.args.get("amount", 1)
    player = player if isinstance(player, Player) else None
    return Occasion(
        {PLAYER: player, OTHER: other},
        ware,
        amount if type(amount) is int else 1,
        event.submission,
        details.get("verdict"),
    )


def enforced_in(provision: Provision) -> list[Enforced]:
    if provision.value["version"] > tree.VERSION:
        raise ValueError(f"Rule {provision.rule_id} was read by a later release")
    return [
        Enforced(provision, clause, each["text"])
        for each in provision.value["sentences"]
        for clause in each["clauses"] or ()
    ]
