"""Splits English into words, and finds the game's own nouns among them. Moves and rules are both read from these."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from mailnomic.engine.entities import Player
from mailnomic.engine.game import Game
from mailnomic.engine.words import STRAIGHT_QUOTES, fold
from mailnomic.language import slots
from mailnomic.language.message import MAX_DIGITS

LONGEST_NAME = 5  # words
_WORD = re.compile(
    r"""(?P<quoted>"[^"]*"|\{[^{}]*\}|(?<!\w)'(?:[^']|'(?=\w))+'(?!\w))|\d{1,3}(?:,\d{3})+|\d+[./]\d+|\bcan(?=not\b)"""
    r"|\w+(?=n't\b)|n't\b|'(?:s|d|ll|m|re|ve)\b|#\d+|\w+(?:[-.]\w+)*|--+|\.{2,}|\S",
    re.I,
)
_SPELT_OUT = {
    "n't": "not",
    "'d": "would",
    "'ll": "will",
    "'m": "am",
    "'re": "are",
    "'ve": "have",
    "ca": "can",
    "wo": "will",
}
_SPELT_OUT |= {"&": "and", "–": "-", "—": "-", "--": "-", "an": "a", "pls": "please", "plz": "please", "im": "i am"}
_SPELT_OUT |= {"ill": "i will", "id": "i would", "heres": "here is", "whats": "what is"}
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
NUMBERS = slots.NUMBER_WORDS | {word: 10 * n for n, word in enumerate(_TENS, 2)} | {"a dozen": 12}
NUMBERS |= {
    f"{word}-{unit}": NUMBERS[word] + n for word in _TENS for unit, n in slots.NUMBER_WORDS.items() if 0 < n < 10
}
NUMBERS |= {f"{word} hundred": 100 * n for word, n in (slots.NUMBER_WORDS | {"a": 1}).items() if 0 < n < 10}
_SUBMISSION = re.compile(r"(?:(?:proposal|prop)s? (?:number |no \. )?(?:p|#)?|p-? ?)(\d{1,9})")
_RULE = re.compile(r"(?:rule (?:number |no \. )?#?|r)(\d{1,9})")
_IRREGULAR = {"has": "have", "does": "do", "goes": "go", "is": "be", "are": "be"}
_PARTICIPLES = {
    "given": "give",
    "gave": "give",
    "withdrawn": "withdraw",
    "paid": "pay",
    "bought": "buy",
    "made": "make",
}
_PARTICIPLES |= {"taken": "take", "took": "take", "stolen": "steal", "stole": "steal", "woken": "wake", "lost": "lose"}
_PARTICIPLES |= {"sold": "sell", "sent": "send", "spent": "spend", "won": "win", "held": "hold", "thrown": "throw"}


@dataclass
class Lexeme:
    """A word, or the words of one name. Each of its meanings is under the name of a terminal of the grammars."""

    key: str  # in lower case, and with any contraction spelt out
    text: str
    start: int
    end: int
    meanings: dict[str, Any] = field(default_factory=dict)


Lookup = Callable[[str], dict[str, Any]]  # from the key of one or more words, to their meanings


def words_in(text: str) -> list[Lexeme]:
    words = []
    for found in _WORD.finditer(text.translate(STRAIGHT_QUOTES)):
        written, key = text[found.start() : found.end()], fold(found[0])
        for part in [key] if found["quoted"] else _SPELT_OUT.get(key, key).split():
            words.append(Lexeme(part, written, *found.span(), {"QUOTED": written[1:-1]} if found["quoted"] else {}))
    return words


def lex(text: str, look_up: Lookup) -> list[Lexeme]:
    """The longest run of words that has a meaning is taken as one."""
    words, lexemes, at = words_in(text), [], 0
    while at < len(words):
        for run in (words[at:after] for after in range(min(len(words), at + LONGEST_NAME), at, -1)):
            key = " ".join(word.key for word in run).replace(" 's", "'s")
            if (meanings := look_up(key)) or len(run) == 1:
                start, end = run[0].start, run[-1].end
                lexemes.append(Lexeme(key, text[start:end], start, end, run[0].meanings | meanings))
                at += len(run)
                break
    return lexemes


def nouns(game: Game, key: str) -> dict[str, Any]:
    """What these words mean in the game as it stands."""
    state, meanings = game.state, dict[str, Any]()
    if (
        key[-1].isdecimal()
        and (digits := key.removeprefix("#").replace(",", "")).isdecimal()
        and len(digits) <= MAX_DIGITS
    ):
        meanings["NUMBER"] = int(digits)
    elif key in NUMBERS:
        meanings["NUMBER"] = NUMBERS[key]
    if key[0] in "pr" and key[-1].isdecimal():
        meanings |= {
            name: int(n[1])
            for name, form in (("SUBMISSION", _SUBMISSION), ("RULE", _RULE))
            if (n := form.fullmatch(key))
        }
    if who := state.named(key):
        meanings["PLAYER" if isinstance(who, Player) else "PERSON"] = who
    if kind := game.rulebook.kind(key):
        meanings["KIND"] = kind
    if things := state.things_by_name[key]:
        meanings["THING"] = things[0]
    return meanings


def stems(word: str) -> Iterator[tuple[str, str]]:
    """Each verb that this could be a form of, with the form: "", "s", "ing" or "ed"."""
    yield word, ""
    if word in _IRREGULAR or word in _PARTICIPLES:
        yield (_IRREGULAR[word], "s") if word in _IRREGULAR else (_PARTICIPLES[word], "ed")
    for ending, form in (("s", "s"), ("es", "s"), ("ing", "ing"), ("ed", "ed")):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
            yield stem, form
            if ending != "s":
                yield stem + "e", form
                yield (stem[:-1] + "y" if stem[-1] == "i" else stem[:-1] if stem[-1] == stem[-2] else stem), form
