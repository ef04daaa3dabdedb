"""Values that scripts keep on the game, a person, a player, a proposal or a thing."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from mailnomic.engine.entities import Entity, Person, Player, Realm, Rule, Submission, Thing
from mailnomic.engine.facts import EVERYONE, NOBODY
from mailnomic.engine.settings import shown
from mailnomic.engine.state import State

MARK = "mark:"


class Mark(NamedTuple):
    name: str
    value: Any
    rule: int  # the last to write it, whose repeal erases it
    show: bool
    secret: bool

    def audience(self, entity: Entity) -> int:
        if not self.secret:
            return EVERYONE
        if isinstance(entity, Thing) and entity.owner_id:
            return entity.owner.person_id
        return entity.person_id if isinstance(entity, Player) else entity.id if isinstance(entity, Person) else NOBODY


def marks_on(entity: Entity) -> list[Mark]:
    return [Mark(key.removeprefix(MARK), *kept) for key, kept in entity.values.items() if key.startswith(MARK)]


def values_on(entity: Entity) -> dict[str, Any]:
    """The value of each mark, by its name."""
    return {key.removeprefix(MARK): kept[0] for key, kept in entity.values.items() if key.startswith(MARK)}


def put_mark(entity: Entity, mark: Mark) -> None:
    """A value of None erases it."""
    kept = None if mark.value is None else list(mark[1:])
    entity.state.set(entity, MARK + mark.name, kept, mark.audience(entity))


def erase_mark(entity: Entity, mark: Mark) -> None:
    put_mark(entity, mark._replace(value=None))


def worded(state: State, value: Any) -> str:
    """A mark's value as people read it."""
    if isinstance(value, dict):
        return _worded_dict(state, value)
    if isinstance(value, list):
        parts = [worded(state, each) for each in value]
        return ("; " if any(", " in part for part in parts) else ", ").join(parts) or "none"
    return f"{value:.10g}" if isinstance(value, float) else "none" if value is None else shown(value)


def _worded_dict(state: State, value: dict[str, Any]) -> str:
    """What JSON lacks is stored as a dict, with its sort under "$"."""
    sort = value.get("$")
    if sort in state.tables:
        return str(state.tables[sort].get(value["id"], "(gone)"))
    if sort == "record":
        return worded(state, value["fields"].get("_label") or value["fields"])
    if sort in ("tuple", "set"):
        return worded(state, value["items"])
    pairs = value["items"] if sort == "pairs" else value.items()
    return worded(state, [f"{worded(state, key)} ({worded(state, each)})" for key, each in pairs])


def all_marks(state: State) -> Iterator[tuple[Entity, Mark]]:
    for cls in (Realm, Person, Player, Submission, Thing, Rule):
        for entity in list(state.tables[cls.table].values()):
            for mark in marks_on(entity):
                yield entity, mark
