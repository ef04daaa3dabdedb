"""Decides a sentence's "if", where its sender may know the answer."""

from mailnomic.engine.entities import Player
from mailnomic.language.comparing import TESTS, comparison_in
from mailnomic.language.parsing import Node
from mailnomic.language.sentences.context import Context


def holds(context: Context, condition: Node, actor: Player | None) -> bool | None:
    """None if it can't be decided. "If I can" always holds, as the rules refuse what can't be done."""
    named = condition.first("PLAYER")
    player = named.value if named else actor
    if condition.first("possible"):
        return None if condition.first("unless") else True
    if player is None:
        return None
    if claim := condition.first("holds"):
        kind = claim.first("KIND").value
        if not context.game.reader(context.speaker.person).may_know(kind.audience(player)):
            return None
        compared = [each for each in claim.children if isinstance(each, Node) and each.name != "denied"]
        test, number = comparison_in(compared[0]) if compared else ("at_least", 1)
        answer = TESTS[test](kind.held_by(player), number)
    else:
        answer = player.conscious == bool(condition.first("awake"))
    return answer ^ bool(condition.first("denied")) ^ bool(condition.first("unless"))
