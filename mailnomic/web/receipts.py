"""A receipt is written as a mail. Here the same words are laid out as a page."""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import NamedTuple
from urllib.parse import urlencode

from mailnomic.engine.entities import Person
from mailnomic.engine.game import Game
from mailnomic.engine.rulebook import Offer
from mailnomic.language.grammar import Fit, Grammar
from mailnomic.language.slots import Miss
from mailnomic.language.tokens import Words
from mailnomic.notices.quote_guard import MARK
from mailnomic.web.forms import forms_for
from mailnomic.web.wording import for_the_web

_FOOTER = "\nReply to make a move"
# How the paragraphs open that tell of no outcome, and those others whose marked lines are commands to give next.
_AFTERWORD = ("YOUR PLAYERS", "WHAT NEXT", "Awaiting your", "You are not in the game", "If that was a mistake")
_ADVICE = (*_AFTERWORD, "To read one in full", "The Emperor changes one")
_HEADING = re.compile(r"[A-Z]{2}[A-Z\d ]+")


class Piece(NamedTuple):
    sort: str  # heading, words, echo or suggestion
    text: str
    link: str = ""


Paragraph = list[Piece]


def news_in(receipt: str) -> list[Paragraph]:
    """Beside a form, the advice on what to do next would only be in the way."""
    return [_pieces(each) for each in _paragraphs(receipt) if not each.startswith(_AFTERWORD)]


def in_full(receipt: str, game: Game, person: Person | None) -> list[Paragraph]:
    link_for = partial(_link_for, game, person, {form.offer for form in forms_for(game, person)})
    return [_advice(each, link_for) if each.startswith(_ADVICE) else _pieces(each) for each in _paragraphs(receipt)]


def _paragraphs(receipt: str) -> list[str]:
    *paragraphs, last = re.split(r"\n\n+", receipt.replace("\u00a0", " ").strip("\n"))
    return paragraphs if _FOOTER in last else [*paragraphs, last]


def _pieces(paragraph: str) -> Paragraph:
    lines, pieces = paragraph.split("\n"), []
    if _HEADING.fullmatch(lines[0]):
        pieces.append(Piece("heading", lines.pop(0).capitalize()))
    for is_echo, run in groupby(lines, lambda line: line.startswith(MARK) or line == MARK.strip()):
        if is_echo:
            pieces.append(Piece("echo", "\n".join(line[len(MARK) :] for line in run)))
        else:
            pieces += [Piece("words", line) for line in run]
    return pieces


def _advice(paragraph: str, link_for: Callable[[str], str]) -> Paragraph:
    pieces = []
    for piece in _pieces(paragraph):
        if piece.sort == "echo" and (link := link_for(piece.text)):
            pieces.append(Piece("suggestion", piece.text, link))
        else:
            pieces.append(piece._replace(text=for_the_web(piece.text)) if piece.text.endswith(":") else piece)
    return pieces


def _link_for(game: Game, person: Person | None, offered: set[Offer], line: str) -> str:
    """To the command's form, filled in with all that the line says."""
    actor = next((each.name for each in (person.players if person else []) if line.startswith(f"{each}: ")), "")
    words = Words(line.removeprefix(f"{actor}: "))
    fits = [fit for fit in Grammar.of(game).fits(game, words, loosely=True) if fit.offer in offered]
    if not fits:
        return ""
    fit = min(fits, key=lambda each: (len(each.misses), -each.fixed_words, -len(each.fillings)))
    fields = {"command": fit.offer.command.name, "actor": actor} | _arguments(fit, words)
    query = urlencode({name: value for name, value in fields.items() if value})
    return "docket" if fields["command"] == "docket" else f"form?{query}"


def _arguments(fit: Fit, words: Words) -> dict[str, str]:
    """Without the blanks, such as TITLE, that are the reader's to fill."""
    given = {each.slot: words.span(each.first, each.after) for each in fit.fillings if not isinstance(each.value, Miss)}
    return {f"arg_{slot.name}": text for slot, text in given.items() if text != str(slot)}
