"""The mechanics that every ruleset has, and that belong to no rule."""

from mailnomic.language import switches
from mailnomic.mechanics import amending, enactment, enforcing, standing, talk, votes, voting

RULELESS = (
    standing.RULE,
    enactment.RULE,
    amending.RULE,
    enforcing.RULE,
    votes.RULE,
    voting.RULE,
    talk.RULE,
    switches.RULE,
)
