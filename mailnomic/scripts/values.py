"""What crosses into and out of the sandbox. Nothing that a script sends is trusted until it has passed here."""

import math
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import Any, TypeVar

from mailnomic.engine.entities import Entity, Person, Player, Realm, Rule, Submission, Thing
from mailnomic.engine.facts import NOTE, Fact
from mailnomic.engine.game import Game
from mailnomic.engine.holdings import MAX_BALANCE
from mailnomic.engine.kinds import Goods
from mailnomic.engine.marks import marks_on
from mailnomic.engine.words import storable
from mailnomic.language.message import MAX_TEXT

T = TypeVar("T")
_VIEWED = {cls.table for cls in (Realm, Person, Player, Thing, Submission)}
_AS_THEY_ARE = {
    Realm.table: ["day"],
    Person.table: ["name"],
    Player.table: ["name", "person", "day", "conscious", "exalted", "in_play"],
    Thing.table: ["name"],
    Submission.table: ["kind", "title", "text", "player", "day", "status", "comment", "paid"],
}
_PLAIN = (str, int, float, type(None))
_PACKED = ("tuple", "set", "pairs", "record")  # what JSON lacks, which crosses as a dict with that under "$"


def checked(value: Any, depth: int = 0) -> Any:
    """The value as JSON that any database will take."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, int | float) and not (abs(value) <= MAX_BALANCE and math.isfinite(value)):
        raise ValueError("that number is too large")
    if value is None or isinstance(value, int | float):
        return value
    if depth > 24:
        raise ValueError("that value is nested too deeply")
    if isinstance(value, list | tuple):
        return [checked(each, depth + 1) for each in value]
    if isinstance(value, dict):
        if "$" in value and not _is_well_formed(value):
            raise ValueError('a dict may not have the key "$"')
        return {as_text(key): checked(each, depth + 1) for key, each in value.items()}
    raise TypeError("only numbers, text, lists, dicts and the game's own objects can be passed or kept")


def _is_well_formed(value: dict[str, Any]) -> bool:
    if value["$"] not in _PACKED:
        return value["$"] in _VIEWED and type(value.get("id")) is int
    if value["$"] == "record":
        return isinstance(value.get("fields"), dict) and "$" not in value["fields"]
    items = value.get("items")
    return isinstance(items, list) and (value["$"] != "pairs" or all(type(i) is list and len(i) == 2 for i in items))


def as_a(cls: type[T], value: Any) -> T:
    if not isinstance(value, cls) or (cls is int and isinstance(value, bool)):
        name = {int: "whole number", str: "string", Submission: "proposal"}.get(cls, cls.__name__.lower())
        raise TypeError(f"expected a {name}, and got {str(value)[:40]!r}")
    return value


def as_whole(value: Any) -> int:
    """`6 / 2` is as good as 3."""
    if isinstance(value, float) and not value.is_integer():
        raise TypeError(f"expected a whole number, and got {value:g}; divide with // or use round")
    return int(value) if isinstance(value, float) else as_a(int, value)


def as_text(value: Any) -> str:
    if len(as_a(str, value)) > MAX_TEXT:
        raise ValueError(f"a text has at most {MAX_TEXT:,} characters")
    return storable(value)


def resolved(game: Game, value: Any) -> Any:
    """With each reference turned into its entity, or None if that no longer exists. Tuples and the like stay packed."""
    if isinstance(value, list):
        return [resolved(game, each) for each in value]
    if not isinstance(value, dict):
        return value
    if value.get("$") in _VIEWED:
        return game.state.tables[value["$"]].get(value["id"])
    return {key: resolved(game, each) for key, each in value.items()}


def score_attributes(game: Game) -> list[str]:
    """A player's score is an attribute that is named for the ruleset's currency, if it has one."""
    return [game.ruleset.currency.key] if game.ruleset.currency else []


class Record(dict[str, Any]):
    """Reaches the script as an object with these attributes."""


@lru_cache(maxsize=256)
def _with_private(attributes: frozenset[str]) -> frozenset[str]:
    """With those that the prelude's methods read."""
    needs = {"get": ["_kept"], "set": ["_kept"], "count": ["_held"], "things": ["_things", "_kind", "_family"]}
    return attributes.union(["person"] * ("tell" in attributes), *(needs[name] for name in needs if name in attributes))


class Window:
    """One call's view of the game. Each entity is sent when first mentioned, and again whenever it changes."""

    def __init__(self, game: Game, rule: int | None, attributes: frozenset[str] | None = None) -> None:
        """`attributes` are all that the script could read, if that is known."""
        self.game, self.rule, self.wanted = game, rule, attributes and _with_private(attributes)
        self.sent: set[Entity] = set()
        self.due: list[Entity] = []
        self.law_changes = -1
        self._readers: dict[str, list[tuple[str, Callable[[Any], Any]]]] = {}

    def answer(self, value: Any, facts: list[Fact]) -> dict[str, Any]:
        spellings = {}
        if self.law_changes != self.game.state.law_changes:
            self.law_changes, self.due = self.game.state.law_changes, list(self.sent)
            kinds = self.game.rulebook.kinds.values() if self._wants("_held") or self._wants("_things") else ()
            spellings = {word: kind.key for kind in kinds for word in kind.spellings}
        self.due += {entity for fact in facts for entity in self._touched(fact) if entity in self.sent}
        value, views = self._pack(value), []
        while self.due:
            entity = self.due.pop()
            view = self._view(entity)
            packed = {name: self._pack(view.pop(name)) for name in list(view) if not isinstance(view[name], _PLAIN)}
            views.append([{"$": entity.table, "id": entity.id}, view, packed])
        return {"value": value, "views": views, "spellings": spellings}

    def _touched(self, fact: Fact) -> list[Entity | None]:
        if fact.op == NOTE:
            return []
        state, owners = self.game.state, []
        if fact.subject == Thing.table:
            owners = [fact.old, fact.new] if fact.field == "owner_id" else []
            owners += [] if fact.field else [(fact.old or fact.new).get("owner_id")]
        return [state.tables[fact.subject].get(fact.entity), *(state.players.get(id) for id in owners)]

    def _pack(self, value: Any) -> Any:
        if isinstance(value, _PLAIN):
            return value
        if isinstance(value, Rule):
            return value.id
        if isinstance(value, Entity):
            if value not in self.sent:
                self.sent.add(value)
                self.due.append(value)
            return {"$": value.table, "id": value.id}
        if isinstance(value, Goods):
            value = Record(what=value.kind, amount=value.amount, thing=value.thing, _label=str(value))
        if isinstance(value, dict) and value.get("$") in _VIEWED:
            return self._pack(resolved(self.game, value))
        if isinstance(value, dict):
            fields = {key: self._pack(each) for key, each in value.items()}
            return {"$": "record", "fields": fields} if isinstance(value, Record) else fields
        return [self._pack(each) for each in value] if isinstance(value, list) else value.name

    def _wants(self, name: str) -> bool:
        return self.wanted is None or name in self.wanted

    def _view(self, entity: Entity) -> dict[str, Any]:
        if entity.table not in self._readers:
            self._readers[entity.table] = [each for each in self._attributes(entity).items() if self._wants(each[0])]
        return {"_label": str(entity)} | {name: read(entity) for name, read in self._readers[entity.table]}

    def _attributes(self, entity: Entity) -> dict[str, Callable[[Any], Any]]:
        game = self.game
        readers: dict[str, Callable[[Any], Any]] = {name: attrgetter(name) for name in _AS_THEY_ARE[entity.table]}
        if isinstance(entity, Player):
            readers |= dict.fromkeys(score_attributes(game), attrgetter("score")) | {"_things": attrgetter("things")}
            readers["_held"] = lambda player: {
                k.key: n for k in game.rulebook.kinds.values() if (n := k.held_by(player))
            }
        elif isinstance(entity, Thing):
            readers |= {"_kind": attrgetter("kind"), "_family": attrgetter("family")}
            readers["what"] = lambda thing: game.rulebook.kinds.get(thing.kind)
            readers["owner"] = lambda thing: game.state.players.get(thing.owner_id or 0)
        elif isinstance(entity, Submission):
            readers["number"] = attrgetter("id")
        elif isinstance(entity, Realm):
            readers |= {
                "emperor": lambda _: game.moderator,
                "scribe": lambda _: game.clerk,
                "rule": lambda _: self.rule,
            }
        return readers | {"_kept": _kept}


def _kept(entity: Entity) -> dict[str, Any]:
    own = {name: getattr(entity, name) for name in entity.public_fields} if isinstance(entity, Thing) else {}
    return {mark.name: mark.value for mark in marks_on(entity)} | own
