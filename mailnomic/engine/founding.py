"""The first facts of a game: its office holders and its rules."""

from collections.abc import Sequence

from mailnomic.engine.acts import seal_dice
from mailnomic.engine.entities import Person, Realm, Rule
from mailnomic.engine.game import Game
from mailnomic.engine.law import reprint
from mailnomic.engine.ruleset import FirstRule, Ruleset


def found(game: Game, ruleset: Ruleset, moderator: str, clerk: str | None, rules: Sequence[FirstRule] = ()) -> None:
    """With no `rules`, the game has the ruleset's own."""
    state = game.state
    first = state.create(Person, name=moderator)
    second = state.create(Person, name=clerk) if clerk else first
    realm = state.create(Realm, ruleset=ruleset.name)
    realm.moderator_id, realm.clerk_id = first.id, second.id
    for number, title, text, mechanic in rules or ruleset.rules:
        wording = mechanic.wording if mechanic and text is None else text
        state.create(
            Rule, number, title=title, wording=wording, templated=text is None, mechanic=mechanic and mechanic.name
        )
    reprint(game, "the founding")
    seal_dice(game)
