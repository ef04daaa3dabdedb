"""The first facts of a game: its office holders and its ruleset."""

from collections.abc import Sequence
from typing import NamedTuple

from mailnomic.engine.acts import seal_dice
from mailnomic.engine.entities import Person, Realm, Rule
from mailnomic.engine.game import Game
from mailnomic.engine.law import reprint
from mailnomic.engine.mechanic import Mechanic


class FirstRule(NamedTuple):
    number: int
    title: str
    text: str | None  # None for the mechanic's own wording
    mechanic: Mechanic | None


def built_in(mechanics: Sequence[Mechanic], first: int = 1) -> list[FirstRule]:
    titled = [mechanic for mechanic in mechanics if mechanic.title]
    return [FirstRule(number, mechanic.title, None, mechanic) for number, mechanic in enumerate(titled, first)]


def found(game: Game, moderator: str, clerk: str | None, rules: Sequence[FirstRule]) -> None:
    state = game.state
    first = state.create(Person, name=moderator)
    second = state.create(Person, name=clerk) if clerk else first
    state.create(Realm, **{Realm.stored("moderator_id"): first.id, Realm.stored("clerk_id"): second.id})
    for number, title, text, mechanic in rules:
        wording = mechanic.wording if mechanic and text is None else text
        state.create(
            Rule, number, title=title, wording=wording, templated=text is None, mechanic=mechanic and mechanic.name
        )
    reprint(game, "the founding")
    seal_dice(game)
