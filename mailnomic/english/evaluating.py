"""Runs the conditions, amounts and statements of a stored tree, through the same verbs as scripts."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mailnomic.engine.entities import Entity, Player, Provision, Submission
from mailnomic.engine.game import Game
from mailnomic.engine.kinds import Goods, Kind
from mailnomic.engine.marks import MARK
from mailnomic.engine.words import fold
from mailnomic.english.tree import SELF, Tree
from mailnomic.language.comparing import TESTS
from mailnomic.mechanics import amending
from mailnomic.mechanics.verbs import Verbs

MAX_NUMBER = 10**12


@dataclass
class Occasion:
    """What a clause is being run for."""

    people: dict[str, Player | None]
    ware: Kind | None = None
    amount: int = 0
    proposal: Submission | None = None
    verdict: str | None = None

    def about(self, player: Player) -> "Occasion":
        return Occasion(self.people | {SELF: player}, self.ware, self.amount, self.proposal, self.verdict)


class Evaluator:
    """A wrong tree, or a number past the limit, raises ValueError, which is the rule's fault."""

    def __init__(
        self, game: Game, provision: Provision, traits: dict[str, Tree], count_a_step: Callable[[], None]
    ) -> None:
        self.game, self.verbs, self.traits, self.count_a_step = game, Verbs(game, provision), traits, count_a_step
        self.rule = provision.rule_id or 0

    def kind(self, name: str) -> Kind:
        if (kind := self.game.rulebook.kind(name)) is None:
            raise ValueError(f"the game no longer has {name}")
        return kind

    def players(self, who: Any, now: Occasion) -> list[Player]:
        """All are chosen before any is acted on."""
        if isinstance(who, str) or who[0] == "named":
            player = self._one(who, now)
            return [player] if player else []
        fitting = [each for each in self.verbs.players() if self.holds(who[1], now.about(each))]
        return [fitting[self.verbs.roll(1, len(fitting)) - 1]] if who[0] == "random" and fitting else fitting

    def _one(self, who: Any, now: Occasion) -> Player | None:
        return now.people.get(who) if isinstance(who, str) else self.game.state.players.get(who[1])

    def count(self, player: Player | None, name: str) -> int:
        if player is None:
            return 0
        kind = self.game.rulebook.kind(name)
        return kind.held_by(player) if kind else sum(thing.family == name for thing in player.things)

    def kept(self, entity: Entity, name: str, default: Any) -> Any:
        return entity.values.get(MARK + name, [default])[0]

    # Amounts

    def value(self, value: Any, now: Occasion) -> int:
        if type(value) is int:
            return value
        if abs(number := self._value(value, now)) > MAX_NUMBER:
            raise ValueError(f"it made a number above {MAX_NUMBER:,}")
        return number

    def _value(self, value: Tree, now: Occasion) -> int:
        match value:
            case ["count", who, kind]:
                return self.count(self._one(who, now), kind)
            case ["total", name]:
                return number if type(number := self.kept(self.game.realm, name, 0)) is int else 0
            case ["times" | "plus" as operation, a, b]:
                a, b = self.value(a, now), self.value(b, now)
                return int(a * b if operation == "times" else a + b)
            case ["least", a, b]:
                return min(self.value(a, now), self.value(b, now))
            case ["stock", kind]:
                return sum(self.count(each, kind) for each in self.verbs.players())
            case ["share", whole, parts, of, rounding]:
                return int((self.value(whole, now) * parts + (of - 1) * (rounding == "up")) // of)
            case ["roll", count, faces]:
                return sum(self.verbs.roll(1, faces) for _ in range(count))
            case ["length", unit]:
                text = now.proposal.text if now.proposal else ""
                return len({"words": text.split(), "lines": [*filter(str.strip, text.split("\n"))]}.get(unit, text))
        return (
            {"amount": now.amount, "day": self.game.day}[value[0]]
            if value != ["players"]
            else len(self.verbs.players())
        )

    # Conditions

    def holds(self, condition: Tree | None, now: Occasion) -> bool:
        match condition:
            case None:
                return True
            case ["compare", test, left, right]:
                return TESTS[test](self.value(left, now), self.value(right, now))
            case ["and" | "or" as joint, *parts]:
                return (all if joint == "and" else any)(self.holds(each, now) for each in parts)
            case ["not", inner]:
                return not self.holds(inner, now)
            case ["ware", name]:
                return now.ware is not None and (now.ware.family == name or fold(name) in now.ware.spellings)
            case ["mentions", words]:
                text = fold(now.proposal.text) if now.proposal else ""
                return re.search(rf"(?<!\w){re.escape(fold(words))}(?!\w)", text) is not None
            case ["verdict", verdict]:
                return bool(now.verdict == verdict)
            case ["day_multiple", every, remainder]:
                return bool(self.game.day % every == remainder)
            case ["chance", wins, faces]:
                return bool(self.verbs.roll(1, faces) <= wins)
        assert condition
        return self._is_so_of(self._one(condition[1], now) if condition[1] else None, condition, now)

    def _is_so_of(self, player: Player | None, condition: Tree, now: Occasion) -> bool:
        match condition:
            case ["is", who, trait, value]:
                return bool(self.kept(player if who and player else self.game.realm, trait, None) == value)
            case ["did", who, name, start, end, passive]:
                return self._has_done(player if who else None, name, start, end, passive)
            case _ if player is None:
                return False
            case ["same", _, other]:
                return player == self._one(other, now)
            case ["siblings", _, other]:
                return player.person_id == getattr(self._one(other, now), "person_id", None)
            case ["of", _, person, _]:
                return bool(player.person_id == person)
            case ["most" | "fewest" as end, _, kind, alone]:
                sign, own = 1 if end == "most" else -1, self.count(player, kind)
                rivals = (sign * (own - self.count(each, kind)) for each in self.verbs.players() if each != player)
                return all(lead >= alone for lead in rivals)
        return player.conscious

    def _has_done(self, player: Player | None, name: str, start: int | None, end: int, passive: bool) -> bool:
        game, event = self.game, self.game.ruleset.deeds[name].event
        days = range(0 if start is None else game.day - start, game.day - end + 1)
        if event == "proposed" and player:  # which is asked at every gain in some games, and needs no journal
            own = game.state.submissions_by_player.buckets.get(player.id, {}).values()
            return any(each.day in days and each.kind == "proposal" for each in reversed(own))
        notes = game.notes(event, None if start is None else days)
        return any(
            player is None or note.new.get("other" if passive else "player", {}).get("id") == player.id
            for note in notes
        )

    # Statements

    def run(self, statements: list[Tree], now: Occasion) -> None:
        realm = self.game.realm
        for statement in statements:
            self.count_a_step()
            match statement:
                case ["if", condition, then, otherwise]:
                    self.run(then if self.holds(condition, now) else otherwise, now)
                case ["total", name, value]:
                    self.verbs.keep(realm, name, max(0, self.value(value, now)), show=True, lasting=True)
                case ["expire"]:
                    amending.repeal(self.game, self.game.state.rules[self.rule], since=0)
                case ["game_trait", _, act]:
                    self._set_trait(realm, act)
                case ["do", who, condition, acts, otherwise]:
                    self._do(self.players(who, now), condition, (otherwise, acts), now)

    def _do(
        self, players: list[Player], condition: Tree | None, acts: tuple[list[Tree], list[Tree]], now: Occasion
    ) -> None:
        chosen = [(player, acts[self.holds(condition, now.about(player))]) for player in players]
        for player, own in chosen:
            for act in own:
                self.count_a_step()
                self._act(player, act, now.about(player))
        if winners := [player for player, own in chosen if ["win"] in own and player.in_play]:
            self.verbs.declare_winners(winners)

    def _act(self, player: Player, act: Tree, now: Occasion) -> None:
        verbs = self.verbs
        match act:
            case ["gain" | "lose" | "pay" as verb, amount, kind]:
                getattr(verbs, verb)(player, Goods(self.kind(kind), max(0, self.value(amount, now))))
            case ["give" | "take" as verb, amount, kind, whom]:
                for other in (each for each in self.players(whom, now) if each != player):
                    giver, taker = (player, other) if verb == "give" else (other, player)
                    self._hand(giver, taker, self.kind(kind), self.value(amount, now.about(giver)))
            case ["set", kind, value]:
                gap = self.value(value, now) - self.kind(kind).held_by(player)
                (verbs.gain if gap > 0 else verbs.lose)(player, Goods(self.kind(kind), abs(gap)))
            case ["tell", whom, kind]:
                for other in self.players(whom, now):
                    verbs.tell(player.person, f"{other} has {self.kind(kind).phrase(self.count(other, kind))}.")
            case ["trait" | "step", *_]:
                self._set_trait(player, act)
            case ["faint" | "wake" | "exalt" as verb]:
                {"faint": verbs.knock_out, "wake": verbs.wake, "exalt": verbs.exalt}[verb](player)

    def _hand(self, giver: Player, taker: Player, kind: Kind, amount: int) -> None:
        if (amount := min(amount, kind.held_by(giver))) > 0:
            self.verbs.transfer(giver, taker, Goods(kind, amount))

    def _set_trait(self, entity: Entity, act: Tree) -> None:
        sort, name, value = act
        if sort == "step":
            if name not in self.traits:
                raise ValueError(f"the game no longer has {name}")
            values, now = self.traits[name][2], self.kept(entity, name, None)
            value = values[max(0, min(len(values) - 1, (values.index(now) if now in values else 0) + value))]
        self.verbs.keep(entity, name, value, show=True, lasting=True)
