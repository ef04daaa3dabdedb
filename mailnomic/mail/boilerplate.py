"""Legal footers and "external sender" banners, which mail servers add. Only what is plainly one is marked."""

import re
from itertools import groupby

from mailnomic.language.message import Voice

LONGEST = 3000  # characters in one paragraph
_ABOUT_THIS_MAIL = re.compile(r"(?i)\b(?:this|the) (?:e-?mail|message|communication|transmission)\b|disclaimer|notice")
_LEGAL_CUES = [
    re.compile(cue, re.I)
    for cue in (
        r"confidential|privileged",
        r"intended (?:recipient|addressee|solely|only|for the)|addressee|to whom (?:it is|they are) addressed",
        r"(?:receiv|reach)\w+ .{0,40}(?:in error|by mistake)|(?:notify|tell|contact|inform) the sender",
        r"liability|no responsibility|viruses|virus-free",
        r"unauthori[sz]ed|strictly prohibited"
        r"|(?:copy|disclos|distribut|dissemin)\w+,? (?:or |and )?(?:copy|disclos|distribut)",
        r"registered (?:office|in England)|views .{0,40}(?:of the author|of the sender|necessarily)",
    )
]
_BANNER = re.compile(
    r"(?i)\W*(?:you don.t often get e-?mail from |(?:(?:caution|warning|attention|notice|external)\W+(?:\w+\W+){0,2})?"
    r"(?:this (?:e-?mail|message) (?:\w+ ){1,3}(?:from )?(?:outside|an external)"
    r"|external (?:e-?mail|sender|message)\W*(?:$|do not|use)))"
)


def is_a_banner(paragraph: str) -> bool:
    return len(paragraph) < 500 and bool(_BANNER.match(paragraph))


def is_a_legal_footer(paragraph: str) -> bool:
    if not 100 < len(paragraph) < LONGEST or not _ABOUT_THIS_MAIL.search(paragraph):
        return False
    return sum(bool(cue.search(paragraph)) for cue in _LEGAL_CUES) >= 2


def mark(texts: list[str], voices: list[Voice]) -> None:
    """A banner is among the first paragraphs, and a footer among the last of the sender's part."""
    end = next((at for at, voice in enumerate(voices) if voice in (Voice.CUT, Voice.WALL)), len(voices))
    runs = groupby(range(end), lambda at: voices[at] is Voice.OWN and bool(texts[at].strip()))
    paragraphs = [list(run) for is_own, run in runs if is_own]
    for is_one, candidates in ((is_a_banner, paragraphs[:2]), (is_a_legal_footer, paragraphs[:-5:-1])):
        for places in candidates:
            if not is_one(" ".join(texts[at] for at in places[:60])):
                break
            voices[places[0] : places[-1] + 1] = [Voice.BOILERPLATE] * len(places)
