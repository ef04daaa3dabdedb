"""Rule 13: the two ways to Exaltation, and how a person wins."""

import heapq
from collections.abc import Iterator

from mailnomic.engine.content import Block, Heading, More, Place, Text
from mailnomic.engine.entities import Person, Player
from mailnomic.engine.errors import Ground
from mailnomic.engine.events import Check
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Goal, Mechanic
from mailnomic.engine.victory import declare_winners
from mailnomic.engine.words import counted, listed
from mailnomic.mechanics import standing
from mailnomic.mechanics.standing import Exaltation
from mailnomic.rulesets.game21.players import HandedOver

RULE = Mechanic(
    "exaltation",
    "Exaltation",
    """A player is Exalted the moment that it is the only one awake{win.alone?, even with no other in play|, with
    others in play}; or the moment that it has over {win.groats:Groat} and at least {win.ratio:time} as many as any
    other player.

    An Exalted player leaves play, and the rest carry on. A person wins the game when the last of their players is
    Exalted{win.by_gift?, or is given away after another has been|}.""",
    reading="""A player's siblings are its rivals too. † The last player in play is not Exalted merely for being awake.
    † Giving away one's last player wins nothing. An Exalted player takes all that it owns with it, and can't act, be
    acted on or be given; its proposal is still judged, for no reward or fine. The check repeats, consciousness first,
    until nobody qualifies. Players whose person has left still count as rivals until the next dawn, so that the
    Emperor has time to step in.""",
    known_as="HOW TO WIN",
    upholds=[Ground.OUT_OF_PLAY],
)
WEALTH = RULE.setting(
    "win.groats",
    20,
    "the Groats that a player must exceed to be Exalted",
    says=("(a )?player (now )?(need|must have) (more than|over) # groat to be exalt",),
)
RATIO = RULE.setting("win.ratio", 2, "how many times its nearest rival's Groats a player needs", least=1)
ALONE = RULE.setting("win.alone", False, "whether the only player in play is Exalted for being awake")
BY_GIFT = RULE.setting("win.by_gift", False, "whether giving away one's last player can win")


@RULE.on(Check)
def exalt_the_worthy(game: Game, _: Check) -> None:
    while any(standing.exalt(game, player, why) for player, why in _worthy(game)):
        pass


def _worthy(game: Game) -> list[tuple[Player, str]]:
    state, departed = game.state, _departed_today(game)
    worthy = []
    if state.players_awake.count(True) == 1 and not any(player.conscious for player in departed):
        others = state.players_awake.count(False) or game.value(ALONE)
        worthy += [(player, "as the only one awake") for player in state.players_awake[True] if others]
    most = max(state.players_by_score.buckets, default=0)
    if most > game.value(WEALTH):
        rich = state.players_by_score[most]
        worthy += [(player, f"with {most} Groats") for player in rich if most >= groats_needed(game, most)]
    return worthy


def groats_needed(game: Game, has: int) -> int:
    """How many Groats would exalt a player who has this many, if nobody else's changed."""
    by_groats = game.state.players_by_score
    tops = heapq.nlargest(2, by_groats.buckets)
    rivals = [groats for groats in tops if groats != has or by_groats.count(groats) > 1]
    nearest = max([*rivals, *(each.score for each in _departed_today(game))], default=0)
    return max(game.value(WEALTH) + 1, nearest * game.value(RATIO))


RULE.goals.append(Goal("To be Exalted", groats_needed))


def _departed_today(game: Game) -> list[Player]:
    return [player for player in game.state.players_by_leaving[game.day] if not player.exalted]


@RULE.on(Exaltation)
def win_with_the_last(game: Game, event: Exaltation) -> None:
    if not event.player.person.in_play:
        declare_winners(game, [event.player.person])


@RULE.on(HandedOver)
def win_by_gift(game: Game, event: HandedOver) -> None:
    if game.value(BY_GIFT) and event.giver.players and not event.giver.in_play:
        declare_winners(game, [event.giver])


@RULE.part(Place.WELCOME)
def teach_winning(game: Game, person: Person | None) -> Iterator[Block]:
    ratio = "twice" if game.value(RATIO) == 2 else f"{game.value(RATIO)} times"
    yield Text(
        f"You win when all your players are Exalted. That takes more than {game.value(WEALTH)} Groats and {ratio} as "
        "many as any rival, or being the only one awake."
    )


@RULE.part(Place.FRONT_PAGE)
def name_the_exalted(game: Game, _: None) -> Iterator[Block]:
    exalted = [player for _, player in sorted(game.state.players.items()) if player.exalted and not player.left_on]
    if exalted:
        yield Heading("The Exalted")
        yield Text(listed(f"{player} (of {player.person})" for player in exalted))


@RULE.part(Place.SCORES)
def count_the_sleepers(game: Game, _: None) -> Iterator[Block]:
    awake, asleep = (game.state.players_awake.count(each) for each in (True, False))
    yield Text("A person wins when all their players are Exalted.")
    if asleep:
        yield More(f"Unconscious: {asleep} of the {counted(awake + asleep, 'player')} in play.")
    if awake > 1:
        yield More("Should all but one fall unconscious, that one would be Exalted, whatever its Groats.")
