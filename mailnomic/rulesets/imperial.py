"""Imperial Nomic at its barest: an Emperor, a Scribe, proposals and verdicts. Game 21 is built on these rules."""

from mailnomic.engine.commands import Office, Role
from mailnomic.engine.ruleset import Ruleset, numbered
from mailnomic.mechanics import (
    calendar,
    common,
    conflicts,
    corrections,
    ending,
    gifts,
    judging,
    lawmaking,
    legality,
    numbering,
    offices,
    players,
    points,
    proclaiming,
    proposing,
    queue,
    rewriting,
    shopping,
)

TITLES = {Role.MODERATOR: Office("Emperor", ("TIE",)), Role.CLERK: Office("Scribe", ("THS",))}

OFFICES = offices.RULE.worded(
    "The Two Offices",
    """There is always an Emperor (TIE) and always a Scribe (THS). One person may be both.""",
    reading="""† The offices are seats, and are never empty. A seat owns nothing. Whoever holds one is a person
    from the start, and takes part as a player only by joining like anyone else.""",
    known_as="Minimal Office Holders",
    essential=True,
)

CORRECTIONS = corrections.RULE.worded(
    "The Last Word",
    """Whatever the Emperor decides is settled, and there is no appeal.""",
    reading="""The Emperor can put any part of the game right by command, and each correction is public. Corrections
    reach players who are out of play too.""",
    known_as="What TIE Says Goes",
    essential=True,
)

PROPOSING = proposing.RULE.worded(
    "Proposals",
    """A player proposes a rule by mail or on the web. The Scribe keeps the rules, the proposals and everyone's scores
    on show at the game's site.""",
    reading="""The server does the Scribe's publishing. A proposal may carry effects, which run only if it is
    accepted.""",
    known_as="How to Play",
    essential=True,
)

JUDGING = judging.RULE.including(calendar.RULE, proclaiming.RULE, lawmaking.RULE).worded(
    "The Emperor's Powers",
    """The Emperor judges every proposal, and may accept it, reject it or ignore it. Ignoring one takes a reason that
    some other rule spells out.

    By Proclamation the Emperor may make, change or repeal a rule at any moment, and by Directive may ask for
    proposals on a subject.

    A Day that is due to close {day.wait_for_emperor?waits|does not wait} for an Emperor who has left proposals from
    earlier Days unjudged.""",
    reading="""A verdict is recorded at once, is secret, and can be changed until the Day closes. Then verdicts take
    effect in the order of their numbers, and unjudged proposals carry over. An accepted proposal becomes a rule under
    a number never used before, unless the verdict amends, replaces or repeals one. Proclamations and Directives act
    at once. The schedule waits only while the Emperor has given no verdict that Day.""",
    known_as="Rights and Responsibilities of TIE",
    essential=True,
)

REWRITING = rewriting.RULE.worded(
    "The Scribe's Pen",
    """The Scribe may put a proposal into clearer words, provided that it still means the same.""",
    reading="""Only a proposal with no verdict can be rewritten. It keeps its number, author and effects. The original
    stays on the site, and the author and the Emperor are told.""",
    known_as="Rights of THS",
)

QUEUE = queue.RULE.worded(
    "The Queue",
    """A player may have {proposal.queue:proposal} waiting for judgement. Making another withdraws the oldest.""",
    reading="""Each player has a queue of its own. Being replaced costs nothing. A proposal on which the Emperor has
    recorded a verdict is never replaced, though it shows as undecided until the close.""",
    known_as="Automatic Queueing System",
)

POINTS = points.RULE.including(points.ANSWERING).worded(
    "Points of Order",
    """A player who wants to raise anything about the game may do so whenever it likes, as a Point of Order.""",
    reading="""Any player in play may, awake or not. A Point of Order replaces nothing and pays nothing. It waits for
    the Emperor's answer, which is public at once.""",
    known_as="I Think You Meant Something Else",
)

NUMBERING = numbering.RULE.worded(
    "Numbering",
    """Submissions are numbered as they arrive. Unless it says something else, a new rule governs the proposal that
    made it and every submission after that one.""",
    reading="""Proposals and Points of Order share one run of numbers, and no other command is a submission. What P7
    changes leaves P6 on the old terms, even if P6 is judged on a later Day. A Proclamation governs everything from
    the moment that it is made.""",
    known_as="Application of Rules",
)

CONFLICTS = conflicts.RULE.worded(
    "Precedence",
    """Where rules bear on the same moment, they act in the order of their numbers, and a later one gives way wherever
    it would contradict an earlier one.""",
    reading="""If several rules refuse a command, the receipt cites the lowest, and no rule can lift another's refusal.
    A rule that sets out to alter another's outcome is an amendment of it, and no conflict.""",
    known_as="Resolution of Conflicts",
)

ENDING = ending.RULE.worded(
    "The End",
    """Once a person has won, the game is over.""",
    reading="""From then on no Day closes, and every command that would change the game is refused, except the
    Emperor's undo.""",
    known_as="Winning the Game",
    essential=True,
)

LEGALITY = legality.RULE.worded(
    "Legality",
    """Whether a proposal is legal depends on the rules that stood at dawn on the Day that it is judged. Nothing
    enacted later in that Day can make it illegal.""",
    reading="""So a rule made today can't be the ground for ignoring or holding a proposal until tomorrow. A proposal
    stays legal whatever later happens to its author.""",
    known_as="Enactment",
)

PLAYERS = players.RULE.including(players.ONE_EACH).worded(
    "Players",
    """Each person who joins is one player, under a name that nobody else has.
    {join.invitation_only?Joining takes an invitation from the Emperor.|Anyone may join.}""",
    reading="""Names are compared without regard to case, spacing, style of quotation mark or Unicode form. Someone who
    leaves may join again, with nothing, on a later Day.""",
    known_as="Definition of Players",
    essential=True,
)

RULESET = Ruleset(
    "imperial",
    "Players propose rules, and an Emperor decides which of them stand.",
    numbered(
        [
            OFFICES,
            CORRECTIONS,
            PROPOSING,
            JUDGING,
            REWRITING,
            QUEUE,
            POINTS,
            NUMBERING,
            CONFLICTS,
            ENDING,
            PLAYERS,
            LEGALITY,
        ]
    ),
    TITLES,
    others=[*common.RULELESS, gifts.RULE, shopping.RULE],
    defaults={"rules.enforce_text": True},
    pitch="An Emperor, proposals and nothing else, for a group that will make its own world.",
)
