"""A verdict taking effect."""

from dataclasses import dataclass
from typing import Any

from mailnomic.engine import law
from mailnomic.engine.entities import Player, Rule, Submission
from mailnomic.engine.events import Enacted, Event, Unrecorded
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic
from mailnomic.language.effects import carry_out

RULE = Mechanic("enactment")
CHANGES = ("amending", "replacing", "repealing")
VERDICTS = ("accepted", "rejected", "ignored")


@RULE.declares
@dataclass
class Judging(Event, name="judging"):
    """A proposal's turn at the close, with its verdict if there is one. To drop it is to hold it over."""

    droppable = tests_legality = True
    alterable = ("verdict",)
    journalled = False
    player: Player
    proposal: Submission
    verdict: str | None

    def fitted(self, name: str, value: Any) -> Any:
        if value not in (*VERDICTS, None):
            raise ValueError(f'"{value}" is not a verdict')
        return value


@RULE.declares
@dataclass
class Judged(Event, name="judged"):
    player: Player
    proposal: Submission
    verdict: str


@RULE.declares
@dataclass
class Held(Event, name="held"):
    player: Player
    proposal: Submission
    by: int  # the rule that held it


@RULE.declares
@dataclass
class Repealing(Unrecorded, name="repealing"):
    """A proposal is about to repeal a rule. A Proclamation is never put to the other rules."""

    droppable = True
    rule: Rule
    by: Submission


def require_in_force(game: Game, rule: Rule) -> None:
    if not rule.in_force:
        raise game.refusal(f"{rule} has been repealed.")


def is_enforced(game: Game, rule: Rule) -> bool:
    """Whether the server does anything for it. Otherwise the moderator keeps it by hand."""
    return bool(rule.mechanic) or any(not each.fault for each in law.provisions_of(game, rule))


def keeping(game: Game, rule: Rule) -> str:
    return "enforced by the server" if is_enforced(game, rule) else "kept by hand"


def judge(game: Game, proposal: Submission, terms: dict[str, Any]) -> None:
    event = Judging(proposal.player, proposal, terms.get("status"))
    proposal.held_by = None if game.allows(event) else event.altered_by
    if event.dropped:
        held = Held(proposal.player, proposal, event.altered_by or 0)
        game.report(held, f"Rule {event.altered_by} holds {proposal} back from judgement.")
    elif event.verdict and proposal.status == "undecided":
        overruled = event.verdict != terms.get("status")
        decide(game, proposal, event.verdict, {"overruled_by": event.altered_by} if overruled else terms)


def decide(game: Game, proposal: Submission, verdict: str, terms: dict[str, Any]) -> None:
    proposal.status, proposal.decided_on, proposal.comment = verdict, game.day, terms.get("comment", "")
    proposal.verdict = proposal.held_by = None
    under = terms.get("overruled_by") or (verdict == "ignored" and terms.get("rule"))
    proposal.rule_id = under if under and verdict == "ignored" else None
    text = f'{proposal}, "{proposal.title}", by {proposal.player}, was {verdict}'
    text += f" under Rule {under}." if under else "."
    text += f" The {game.title()} says: {proposal.comment}" if proposal.comment else ""
    event = Judged(proposal.player, proposal, verdict)
    game.note(event.name, text, **event.details())
    if verdict == "accepted":
        _adopt(game, proposal, terms)
    game.announce(event)


def _adopt(game: Game, proposal: Submission, terms: dict[str, Any]) -> None:
    change, target = terms.get("change"), game.state.rules.get(terms.get("rule", 0))
    if target and not target.in_force and change != "repealing":
        change = target = None  # repealed since the verdict, so the text must stand by itself
    if "effects" in terms:
        proposal.displaced = {"effects": proposal.effects, "gist": proposal.gist}
        proposal.effects, proposal.gist = terms["effects"], terms.get("gist", "")
    text, proposal.repeals = terms.get("text", proposal.text), change == "repealing" or None
    proposal.rule_id = legislate(game, change, target, proposal.title, text, proposal.effects, proposal.id).id


def legislate(
    game: Game, change: str | None, rule: Rule | None, title: str, text: str, effects: str, since: int
) -> Rule:
    """Make or change a rule, for a proposal or (with `since` 0) a Proclamation."""
    if rule and change == "repealing":
        repeal(game, rule, since)
        carry_out(game, effects, None, since)
        return rule
    if rule is None:
        rule = law.make_rule(game, title, text, since)
    else:
        law.amend(game, rule, text.strip("\n"), since, replaces=change == "replacing")
    carry_out(game, effects, rule, since, replacing=change == "replacing")
    news = {None: "is now in force", "amending": "is amended", "replacing": "is replaced"}[change]
    game.note("law", f'{rule}, "{rule.title}", {news}. It is {keeping(game, rule)}.', number=rule.id)
    game.announce(Enacted(rule))
    return rule


def repeal(game: Game, rule: Rule, since: int) -> None:
    by = game.state.submissions.get(since)
    if rule.in_force and (by is None or game.allows_or_tells(Repealing(rule, by), f"kept {rule} from repeal")):
        game.note("law", f'{rule}, "{rule.title}", is repealed.', number=rule.id)
        law.repeal(game, rule, since)
