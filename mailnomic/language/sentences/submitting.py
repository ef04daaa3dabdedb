"""Sentences that bring a text: "I propose that …", "I submit the following proposal:", "Proposal: Hats"."""

import re
import textwrap
from collections.abc import Callable
from itertools import dropwhile, takewhile
from typing import NamedTuple

from mailnomic.engine.commands import Body, Command
from mailnomic.engine.entities import Player
from mailnomic.engine.words import STRAIGHT_QUOTES
from mailnomic.language import prose, texts
from mailnomic.language.lexicon import Lexeme
from mailnomic.language.parsing import Node
from mailnomic.language.sentences import cues
from mailnomic.language.sentences.context import Context, has_a_cue, text_of

_HEAD = re.compile(
    r"(?i)(?:\"[^\"]*\"|\{[^{}]*\}|[^:])*?(?::|$| [-–—] |"
    r"(?<!\bon )(?<!\bof )(?<!\bwith )(?<!\bafter )\b(?:that|whereby|saying|stating)\b(?!:))"
)
EXCLAIMED = re.compile(
    r"(?i)(point of order)(?:, (?:your|o|mr|madam) \w+)?(?:[!,]+| [-–—]) (?!(?:your|o) \w+[:!,])(?=\w)"
)
_SUBMITS_A_RULE = re.compile(
    r"(?i)\b((?:submits?|puts? forward|tables?|offers?) (?:this|the following)) (?:rule|law)\b"
)
_FENCES = {"{{{": "}}}", "{{": "}}", "{": "}", '"""': '"""', "```": "```", "[[": "]]", '"': '"', "“": "”"}
_DIVIDER = re.compile(r"([-=_~*])\1{2,}")
_HEADER = re.compile(r"(?i)(title|name|author|co-?authors?|by|text|body|ai|adoption index) ?: ?(.*)")
_TO_THE_READER = re.compile(
    r"(?i)\?\W*$|(?<!\w)(?:(?-i:I)|me|my|you|your|thanks|thank|cheers|thoughts|comments|hope|please|p\.?s|rationale|lol)\b"
)


class Opening(NamedTuple):
    command: Command
    title: str
    rest: str  # the words after it, on its own line or paragraph
    actor: Player | None
    doubt: str
    is_a_label: bool  # such as "Proposal:", after which a few words are a title


def opening_in(context: Context, sentence: str) -> Opening | None:
    sentence = re.sub(r"(?i)(?<=[}\"”]),? (?:and|with) (?:the )?(?:following )?text (?=[{\"“])", ": ", sentence)
    found = _HEAD.match(plain := sentence[:400].translate(STRAIGHT_QUOTES))
    head, rest = (
        (
            re.sub(r"(?i)[\s,]*(?::|[-–—]|!+|\b(?:that|whereby|saying|stating))?[\s.]*$", "", found[0]),
            sentence[found.end() :],
        )
        if found
        else ("", "")
    )
    head = _SUBMITS_A_RULE.sub(r"\1 proposal", re.sub(r"\s*\([^()]*\)", "", head))
    lexemes = context.lex(head)
    if not found or not any("TEXT_VERB" in each.meanings for each in lexemes):
        return None
    starts = [at for at, each in enumerate(lexemes) if not at or each.key == "i" or lexemes[at - 1].key in (",", "-")]
    for at in starts[:4]:
        for clause in context.readings(lexemes[at:], "clause"):
            is_a_label = found[0][-1:] in ": " or re.match(r"(?i)(?:here|new)\b", head) or clause.first("OWN")
            is_a_label = is_a_label or head.isupper() or re.match(r"(?i)an? \w+ .* for\b", head)
            if body := clause.first("offer") or (is_a_label and clause.first("labelled")):
                lead = head[: lexemes[at].start] + " ".join(re.findall(r"\([^()]*\)", plain[: found.end()]))
                return _opening(context, clause, body, head, lead, rest.strip(), found[0])
    return _near_miss(context, lexemes, head, rest.strip(), found[0])


def _near_miss(context: Context, lexemes: list[Lexeme], head: str, rest: str, said: str) -> Opening | None:
    """Words that the grammar lacks, which lead up to a text all the same. It is asked about."""
    brings = re.search(
        r"(?i)\b(?:here(?:'s| is)|the following|(?:submit|put(?: forward)?|add|raise|enter|table"
        r"|make|have|offer|propos)\w* (?:this|it|an?|my)|my \w+ is$)",
        head,
    )
    named = [
        each.meanings["TEXT_VERB"]
        for each in lexemes
        if "TEXT_VERB" in each.meanings and not each.key.startswith("mov")
    ]
    is_announced = said.rstrip().endswith((":", "that")) or re.search(
        r"(?i)\bhere(?:'s| is)|\bthe following|\bthis proposal$", head
    )
    if not (brings and named and is_announced) or has_a_cue(head) or cues.SUPPOSING.search(head):
        return None
    if context.game.holder_of(named[-1].role) not in (None, context.speaker.person):
        return None
    actor = next((each.meanings["OWN"] for each in lexemes if "OWN" in each.meanings), None)
    return Opening(
        named[-1], "", rest[:1].upper() + rest[1:], actor, "It is not certain that you meant to submit this.", False
    )


def _opening(context: Context, clause: Node, body: Node, head: str, lead: str, rest: str, said: str) -> Opening | None:
    command = body.first("TEXT_VERB").value
    own = [each.meanings["OWN"] for each in context.lex(lead) if "OWN" in each.meanings and f"{each.text})" in lead]
    actor = word.value if (word := clause.first("OWN")) else next(iter(own), None)
    title = text_of(body.first("title"), head) or (body.first("QUOTED") and body.first("QUOTED").lexeme.text) or ""
    if not (title or own) and (bracketed := re.fullmatch(r"\(([A-Z][^()]*)\)", lead)):
        title = bracketed[1]
    title = re.sub(r"(?i),? (?:(?:and|with) (?:the )?(?:following )?text|as follows|which \w+|reading)$", "", title)
    if context.game.holder_of(command.role) not in (None, context.speaker.person):
        return None
    if body.first("TEXT_VERB").lexeme.key.startswith("mov") and not (body.name == "offer" and said.endswith("that")):
        return None  # "I move that…" is a proposal, and "My moves:" is not
    if any(cue.search(lead) for cue in (cues.REPORTED, cues.SUPPOSING, cues.LATER)) or rest.endswith("?") > (
        command.body is Body.TEXT
    ):
        return None
    is_loose = said.lower().endswith("that") and re.match(
        r"(?i)(?:we|you|i|everyone (?:just|calm)|someone|somebody)\b", rest
    )
    unsure = is_loose or re.search(r"(?i)\b(?:if|unless|when|maybe|will|'ll)\b", lead + head.replace(title, ""))
    doubt = "It is not certain that you meant to submit this." * bool(unsure)
    rest = rest[:1].upper() + rest[1:] if said[-1:].isalpha() else rest
    return Opening(command, title.strip("\"'{},"), rest, actor, doubt, body.name == "labelled")


class Taken(NamedTuple):
    title: str
    lines: list[str]
    used: int  # of the lines below
    left_over: str = ""  # words that followed the text on its own line


def take(opening: Opening, below: list[str], names: list[str], is_a_move: Callable[[str], bool]) -> Taken:
    """The text runs to a closing bracket, a line "end", or where the writer turns to the reader."""
    title, rest = opening.title, opening.rest
    if rest and any(each.strip() for each in below) and not title and _is_a_title(rest):
        title, rest = rest.strip('"“”'), ""
    lines = [rest, *below]
    start = next((at for at, line in enumerate(lines) if line.strip()), len(lines))
    end = next((at for at, line in enumerate(lines) if texts.is_keyword(line, "end")), None)
    if fenced := _fenced(lines, start):
        return _titled(title, *fenced)
    if end is not None:
        return _titled(title, lines[start:end], end)
    if rest:
        kept, left_over = _without_last_words(rest, opening.command)
        more = _paragraphs(below, names, is_a_move) if rest.endswith(":") or (below and below[0].strip()) else []
        return (
            Taken(title, [kept, *more], len(more), left_over)
            if left_over or not more
            else _titled(title, [rest, *more], len(more))
        )
    text = _paragraphs(lines[start:], names, is_a_move)
    return _titled(title, text, start + len(text) - 1)


def _is_a_title(line: str) -> bool:
    line = line.strip()
    return 0 < len(line.split()) <= 8 and line[-1] not in ".,;:" and len(line) < 55 and not line.startswith(("{", "["))


def _fenced(lines: list[str], start: int) -> tuple[list[str], int, str] | None:
    whole = "\n".join(lines[start:]).lstrip()
    first = whole.partition("\n")[0].strip()
    fences = {first: first} if _DIVIDER.fullmatch(first) else _FENCES
    opener = next((each for each in fences if whole.startswith(each)), None)
    if opener is None or fences[opener] not in whole[len(opener) :]:
        return None
    text, _, after = whole[len(opener) :].partition(fences[opener])
    if opener in '"“' and (len(text.split()) < 6 and text[-1:] != "."):
        return None  # only a title
    return text.strip().split("\n"), start + text.count("\n"), after.partition("\n")[0].lstrip(" .")


def _without_last_words(text: str, command: Command) -> tuple[str, str]:
    sentences = prose.sentences(text)
    turn = next((at for at, each in enumerate(sentences) if at and _TO_THE_READER.search(each)), len(sentences))
    turn = turn if command.body is Body.LAW else len(sentences)
    return " ".join(sentences[:turn]), " ".join(sentences[turn:])


def _paragraphs(lines: list[str], names: list[str], is_a_move: Callable[[str], bool]) -> list[str]:
    lines, has_text = prose.without_signature(lines, names), False
    for at, line in enumerate(lines):
        paragraph = " ".join(takewhile(str.strip, lines[at : at + 20]))
        is_new = has_text and paragraph and not lines[at - 1].strip()
        is_a_sign_off = len(paragraph.split()) < 4 and paragraph[:1].isalpha()
        if is_new and (is_a_sign_off or _TO_THE_READER.search(paragraph) or is_a_move(line)):
            return lines[:at]
        has_text = has_text or bool(
            line.strip() and not (_is_a_title(line) or _HEADER.match(line) or paragraph.endswith(":"))
        )
    return lines


def _titled(title: str, lines: list[str], used: int, left_over: str = "") -> Taken:
    """A title may stand above the text, alone or among headers."""
    lines = list(dropwhile(lambda line: not line.strip(), textwrap.dedent("\n".join(lines)).split("\n")))
    while lines and ((header := _HEADER.fullmatch(lines[0].strip())) or not lines[0].strip()):
        label = header[1].lower() if header else ""
        title = title or (header[2].strip('"') if header and label in ("title", "name") else "")
        lines = [header[2], *lines[1:]] if header and label in ("text", "body") and header[2] else lines[1:]
    if (
        not title
        and any(map(str.strip, lines[1:]))
        and _is_a_title(lines[0])
        and not "".join(lines[1:2]).lstrip()[:1].islower()
    ):
        title, lines = lines[0].strip(' "“”*'), lines[1 + bool(_DIVIDER.fullmatch(lines[1].strip())) :]
    return Taken(title, "\n".join(lines).strip("\n").split("\n"), used, left_over)
