"""Whether the lines around a command make it something other than a move: a plan, an example, or part of a sentence."""

import re
from itertools import dropwhile, takewhile

from mailnomic.engine.words import STRAIGHT_QUOTES
from mailnomic.language import prose
from mailnomic.language.message import Line
from mailnomic.language.orders import Order
from mailnomic.language.sentences import cues
from mailnomic.language.tokens import tidy

TALK = "talk"  # in place of a doubt, where there is none that it is no move
_OWN_MOVES = re.compile(
    r"(?i)\b(?:my (?:\w+ )?(?:moves?|orders?|actions?|commands?|verdicts?"
    r"|votes?)|as follows|the following|i(?: would|'d) like"
    r"|(?:could|would) you|try(?:ing)? again)\b"
)
OWN_LIST = re.compile(
    r"(?i)(?:(.{1,40})['’]s (?:votes?|moves?|orders?|actions?)|(?:votes?"
    r"|moves?|orders?|actions?) (?:for|from|by) (.{1,40})):"
)
_CONDITION = re.compile(r"(?i)(?:^|[,.] )\W*(?:if|unless|when|once|provided|should|in case|otherwise|or)\b")
_GOES_ON = re.compile(r"(?:if|unless|provided|or|but only|when|is|was|would|means|tomorrow)\b")


def under_a_heading(heading: str, first: str) -> str:
    """The doubt that a line of chat casts on the block below it, which begins with `first`."""
    heading = "".join(prose.sentences(heading.translate(STRAIGHT_QUOTES))[-2 + heading.rstrip().endswith(":") :])
    if not (heading.endswith((":", "...", "…")) or is_set_off(first) or (len(heading) < 40 and heading[-1:].isalnum())):
        return ""
    if cues.SUPPOSING.search(heading):
        return TALK
    if _CONDITION.search(heading):
        return "It stands under a condition."
    if found := cues.PLANNING.search(heading) or cues.LATER.search(heading):
        return f'It stands under the word "{found[0]}", so it may be only a plan.'
    is_a_heading = heading.endswith(":") or (is_set_off(first) and not prose.is_a_list_item(heading))
    if is_a_heading and cues.IN_A_HEADING.search(heading) and not _OWN_MOVES.search(heading):
        return "The line above it may make it an example, or something that someone else said."
    return ""


def is_set_off(line: str) -> bool:
    return prose.is_a_list_item(line) or line.startswith(("  ", "\t"))


def number_above(lines: list[Line]) -> str:
    """The proposal or question that these lines end by naming, as a quoted "> P7: Hats" or a heading does."""
    written = list(dropwhile(lambda line: not line.text.strip("> "), reversed(lines)))
    block = takewhile(lambda line: line.text.strip("> ") and line.voice is written[0].voice, written)
    found = {
        re.match(r"(?i)[> ]*(?:(?:proposal |p)+(\d{1,9})\b(?! is)|(?:vote )?(\d{1,9})[.):] )", line.text)
        for line in block
    }
    numbers = {f"P{each[1]}" if each[1] else each[2] for each in found if each}
    return numbers.pop() if len(numbers) == 1 else ""


def number_of(line: str) -> str:
    """The number of a list's item."""
    found = re.match(r"\s*\(?(\d{1,9})[.)]\s", line)
    return found[1] if found else ""


def between(above: str, line: str, below: str) -> str:
    """The doubt that its neighbours cast on a plain command. `above` is empty unless it is chat."""
    if prose.is_unfinished(above) and not (prose.is_a_list_item(line) or prose.is_a_list_item(above)):
        is_talk = prose.dangles(above) or cues.DENIAL.search(prose.sentences(above)[-1])
        if is_talk or line[:1].islower():
            return TALK if is_talk and prose.dangles(above) else "It reads as the end of the sentence above it."
    if above.rstrip()[-1:].isalnum() and len(above.split()) > 2 and line[:1].islower() and line.rstrip().endswith("."):
        return "It reads as the end of the sentence above it."
    if line.rstrip()[-1:] not in ".!" and (_GOES_ON.match(below.strip()) or below.strip().lower() == "or"):
        return "The line below it seems to go on with it."
    return ""


def is_prose(order: Order, line: str) -> bool:
    """A new name or a title takes any words, so a line of talk may fit a command by chance."""
    name = order.args.get("name") or order.args.get("new") or ""
    name = " ".join([name, *order.args.get("players", ())]) if isinstance(name, str) else ""
    runs_on = re.search(r"(?i)[.!?] \w{2}|, |\b(?:because|then|please|if|unless|tomorrow|and I)\b| and \w+ \w", name)
    if runs_on and '"' not in line.translate(STRAIGHT_QUOTES):
        return True
    urges = re.match(r"(?i)\w+ (?:(?:some|any)thing|whatever|what|it|away|a toast|more|that)\b", tidy(line))
    return bool(urges and ("title" in order.args or "name" in order.args) and re.search(r"[,?!]", line))
