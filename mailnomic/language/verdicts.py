"""The moderator's short ways: a bare "Accepted." in reply to a notice, or typed under a proposal in the docket."""

import re

from mailnomic.language.message import Line, Voice
from mailnomic.language.slots import nearest
from mailnomic.language.tokens import bare, tidy

DOCKET_MARK = "=="

_VERBS = ("accept", "reject", "ignore")
_HEADING = re.compile(rf"[> \t]*{DOCKET_MARK} (?:P(\d{{1,9}}):|End of the docket)")
_VERDICT = re.compile(
    r"(?:(?:decision|verdict|judge?ment|ruling) ?: ?)?(?:(?:i|we) (?:hereby )?|(?:this |the )?(?:proposal )?(?:is )?)?"
    r"(?:(?P<accept>accept(?:ed)?|approved)|(?P<reject>reject(?:ed)?|declined|denied)|(?P<ignore>ignored?))\b"
    r"(?: (?:(?:this|the) proposal|it|this)\b)?(?P<rest>.*)",
    re.I,
)
_MORE = re.compile(r" ?:| (?:amending|replacing|repealing|as follows|changing|under|and enforced?)\b", re.I)
_ANSWER = re.compile(r"answer ?: ?(.+)", re.I)
_COMMENT = re.compile(r"comments? ?: ?(.*)", re.I)


def verdict_in(line: str) -> tuple[str, str] | None:
    """For a line that begins with a verdict: its verb, and whatever follows."""
    found = _VERDICT.fullmatch(tidy(line[:4000]))
    if not found:
        return None
    verb = next(verb for verb in _VERBS if found[verb])
    return verb, found["rest"] if bare(found["rest"]) else ""


def garbled_verdict(line: str) -> str | None:
    """The verb of a line that was surely meant as a verdict: one with a condition, or one slip from being one."""
    text = tidy(line[:200])
    found = _VERDICT.fullmatch(text)
    opens_like_one = re.match(r"(?i)accept|reject|ignor|approv|decision|verdict|judge?ment|ruling", text)
    if found and (opens_like_one or re.match(r",| but | if ", found["rest"])):
        return next(verb for verb in _VERBS if found[verb])
    word = bare(text).rpartition(":")[2].strip()
    near = " " not in word and nearest(word, ["accept", "accepted", "reject", "rejected"], slips=1)
    return near.removesuffix("ed") if near else None


def spelt_out(line: Line) -> str | None:
    """The full command that a bare verdict stands for."""
    if line.about and (answer := _ANSWER.fullmatch(line.text.strip())):
        return f"answer {line.about}: {answer[1]}"
    if line.about is None or not (verdict := verdict_in(line.text)):
        return None
    verb, rest = verdict
    return f"{verb} P{line.about}{rest}" if not rest or _MORE.match(rest) else None


def comment_in(line: str) -> str | None:
    found = _COMMENT.fullmatch(tidy(line))
    return found[1] if found else None


def place_in_docket(lines: list[Line]) -> list[Line]:
    """Give each of the sender's lines the proposal whose heading is quoted above it.

    Some clients quote with no marks, and a reply is typed straight into the old text. The docket itself holds no
    bare verdict or comment, so any that is found in it must be the sender's.
    """
    placed: list[Line] = []
    about, cuts = None, 0
    for line in lines:
        cuts += line.voice in (Voice.CUT, Voice.WALL)
        if (cuts or line.voice is Voice.QUOTED) and (heading := _HEADING.match(line.text)):
            about = int(heading[1]) if heading[1] else None
            if about is None and cuts:
                break
        elif cuts and about and line.voice is Voice.OWN and _is_judging(line._replace(about=about)):
            cut = next(at for at, each in enumerate(placed) if each.voice in (Voice.CUT, Voice.WALL))
            placed.insert(cut, Line(line.text, Voice.OWN, about))
            continue
        placed.append(line._replace(about=about))
    return placed


def _is_judging(line: Line) -> bool:
    command = spelt_out(line)
    return comment_in(line.text) is not None or bool(command and "as follows" not in command.lower())
