"""From a rule's sentence to the lexemes that `rules.lark` reads: plain forms, with the game's own words found."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from mailnomic.english.vocabulary import Vocabulary
from mailnomic.language import lexicon
from mailnomic.language.lexicon import Lexeme
from mailnomic.language.parsing import Parser

PARSER = Parser(Path(__file__).with_name("rules.lark"), "sentence")
# These add nothing to what a rule does. Every other word must have its place in a reading.
_EMPTY = {",", "(", ")", "shall", "will", "hereby", "immediately", "automatically", "instantly", "also", "promptly"}
_EMPTY |= {"duly", "forthwith", "currently", "simply", "additionally", "officially", "-", "*", "permanently"}
_EMPTY |= {"already", "henceforth", "thereafter"}
_EMPTY |= {"simultaneously", "by announcement", "thereupon", "straight away", "right away", "without delay"}
_PAIRS = re.compile(
    r"(?i)(?:he (?:or|/) she|s / he|\( s \) he|him (?:or|/) her|his (?:or|/) her"
    r"|by announcement|(?:straight|right) away|without delay)\b"
)
_PADDING = re.compile(
    r"(?i)(?<=\bif) and only if\b|\b(?:is|are) to(?= be )|\"[^\"]*\""
    r"|(?<=\d) \((?-i:[A-Z][a-z]+(?: (?:[A-Z][a-z]+|of|the|and|to))*)\)(?= (?:is|shall|and)\b|$)"  # a rule's title
)
_STOCK_PHRASE_ENDINGS = ("treasury", "coffers", "bank", "person")  # "Imperial Treasury" is no new name
_BROUGHT_ABOUT = {"knockout": "FALLING", "waking": "WAKING", "exaltation": "EXALTING"}
_SAME = {
    form: plain
    for plain, forms in {
        "be": "is are was were been being am",
        "have": "has had having",
        "do": "does did done doing",
        "they": "he she e you ey",
        "themselves": "himself herself itself emself yourself",
        "them": "him em",
        "their": "his her eir your",
        "everyone": "everybody",
        "anyone": "anybody",
        "someone": "somebody",
        "nobody": "no-one",
        "forbid": "forbidden",
        "know": "known",
        "tell": "told",
        "keep": "kept",
        "write": "written wrote",
        "strike": "struck",
        "go": "gone",
        "get": "got",
        "fall": "fallen fell",
        "penalise": "penalize penalized",
        "die": "dice",
        "'s": "'",
        "whoever": "whosoever",
        "while": "whilst",
    }.items()
    for form in forms.split()
}
_NEVER_A_NAME = set(
    """a the each every all any no if when whenever at on in it its they their this that there player day proposal rule
    dawn dusk be have may can must not only once for to of and or game everyone anyone someone nobody whoever""".split()
)
_NEVER_A_NEW_VERB = _NEVER_A_NAME | {
    *"do gain lose pay spend receive get own hold become win never choose another by with".split()
}


def lex(vocabulary: Vocabulary, sentence: str) -> list[Lexeme]:
    words = list(_with_idioms_joined(lexicon.words_in(_PADDING.sub(_blanked, sentence.strip().rstrip(".!")))))
    lexemes, at = [], 0
    while at < len(words):
        length, lexeme = _longest(vocabulary, sentence, words, at)
        lexemes += [lexeme] if lexeme.key not in _EMPTY else []
        at += length
    for lexeme, following in zip(lexemes, [*lexemes[1:], None], strict=False):
        goes_on = following and (
            following.meanings.keys() & {"KIND", "TRAIT", "DONE_TO"} or following.key in ("own", "proposal")
        )
        if lexeme.text.lower() in ("her", "you") and not goes_on:  # which may be an object too
            lexeme.key = "them" if lexeme.text.lower() == "her" else lexeme.key
        elif lexeme.key == "the" and following and following.text.lower() == "players":  # and not "the player"
            lexeme.key = "all"
    for before, lexeme, following in zip(lexemes, lexemes[1:], lexemes[2:], strict=False):
        if before.key in ("when", "whenever", "if") and (lexeme.text, following.key) == ("one", "player"):
            lexeme.key, lexeme.meanings = "a", {}
    return lexemes


def _blanked(found: re.Match[str]) -> str:
    """Every other word keeps its place, and a quotation stays as it is."""
    return found[0] if found[0][0] == '"' else " " * len(found[0])


def _with_idioms_joined(words: list[Lexeme]) -> Iterator[Lexeme]:
    """Such as "he or she", which is one word's worth."""
    while words:
        found = _PAIRS.match(" ".join(word.key for word in words[:4]))
        run, words = words[: found[0].count(" ") + 1 if found else 1], words[found[0].count(" ") + 1 if found else 1 :]
        key = "" if not found else found[0] if found[0] in _EMPTY else run[0].key if run[0].key in _SAME else "he"
        yield Lexeme(key, key, run[0].start, run[-1].end) if found else run[0]


def plain_words(vocabulary: Vocabulary, sentence: str, known: set[str]) -> str:
    """For matching a setting's own sentences, whose words are `known`. Numbers are in figures."""
    found = lexicon.words_in(sentence.strip().rstrip(".!").replace("-", " "))
    words = [word.key for word in found if word.key not in _EMPTY]
    plain = (next((stem for stem in _forms(word) if stem in known), word) for word in words)
    return " ".join(str(lexicon.NUMBERS.get(word, word)) for word in plain)


def _forms(word: str) -> list[str]:
    return [_SAME[word]] if word in _SAME else [stem for stem, _ in lexicon.stems(word)]


def _longest(vocabulary: Vocabulary, sentence: str, words: list[Lexeme], at: int) -> tuple[int, Lexeme]:
    name_length = _name_length(vocabulary, words, at)
    for length in range(min(len(words) - at, 8), 0, -1):
        run = words[at : at + length]
        meanings = _meanings(vocabulary, run) if length >= name_length else {}
        if meanings or length == max(1, name_length):
            break
    text = sentence.strip()[run[0].start : run[-1].end]
    key = " ".join(word.key for word in run)
    if length == 1:
        key = next((form for form in _forms(key) if form in PARSER.keywords), key)
    lexeme = Lexeme(key, text, run[0].start, run[-1].end, run[0].meanings | meanings | {"WORD": text})
    _add_new_meanings(lexeme, is_a_name=length == name_length)
    return length, lexeme


def _meanings(vocabulary: Vocabulary, run: list[Lexeme]) -> dict[str, Any]:
    keys = [word.key for word in run]
    if not keys[-1][0].isalnum():
        return {}
    key, found = " ".join(keys), dict[str, Any]()
    # Of a phrase, the first word or the last may be inflected: "gives First Aid", "Points of Order", "Dog Shows".
    firsts = ([first, *keys[1:]] for first in _forms(keys[0]))
    inner = [
        [
            next((form for form in _forms(word)[1:] if form in ("win", "knock", "exalt")), _SAME.get(word, word))
            for word in keys
        ]
    ]
    for phrase in (*firsts, *([*keys[:-1], last] for last in _forms(keys[-1])), *inner):
        known = vocabulary.words.get(" ".join(phrase), {})
        found |= (
            known if phrase == keys else {name: each for name, each in known.items() if name not in ("KIND", "VALUE")}
        )
    if "DEED" in found and (terminal := _BROUGHT_ABOUT.get(found["DEED"].event)):
        found[terminal] = found["DEED"]
    nouns = lexicon.nouns(vocabulary.game, key)
    found |= {name: nouns[name] for name in ("NUMBER", "PLAYER", "PERSON", "RULE") if name in nouns}
    if rules := re.fullmatch(r"rules (\d{1,9})", key):
        found["RULE"] = int(rules[1])
    if dice := re.fullmatch(r"(\d?)d(\d{1,3})|(\w+)-sided die", key):
        found["DICE"] = (
            int(dice[1] or 1),
            int(dice[2] or lexicon.NUMBERS.get(dice[3]) or (dice[3].isdecimal() and dice[3]) or 6),
        )
    return found


def _name_length(vocabulary: Vocabulary, words: list[Lexeme], at: int) -> int:
    """How many words with capitals stand here, if they could be one name."""

    def is_part(word: Lexeme) -> bool:
        is_capitalised = word.text[0].isupper() and not word.text.isupper() and word.key[0].isalpha()
        is_a_player = vocabulary.game.state.named(word.key) is not None
        return is_capitalised and not is_a_player and _NEVER_A_NAME.isdisjoint(_forms(word.key))

    run = list(takewhile(is_part, words[at : at + 3]))
    if run and all(_is_a_keyword(each) for each in run) and len(run) > 1 and run[-1].key in _STOCK_PHRASE_ENDINGS:
        return 1
    if at == 0 and run and _is_a_keyword(run[0]):
        return int(len(words) > 1 and words[1].key in ("is", "are", "cost", "costs", "may", "can", "shall"))
    if len(run) > 1 and (
        all(_meanings(vocabulary, [word]) for word in run)
        or _meanings(vocabulary, run[1:]).keys() & {"DEED", "DEED_NOUN"}
    ):
        return 1
    return (
        1
        if len(run) > 1 and "DEED" in _meanings(vocabulary, run[:1]) and "KIND" in _meanings(vocabulary, run[1:])
        else len(run)
    )


def _is_a_keyword(word: Lexeme) -> bool:
    return any(form in PARSER.keywords for form in _forms(word.key))


def _add_new_meanings(lexeme: Lexeme, is_a_name: bool) -> None:
    known = lexeme.meanings.keys() - {"WORD"}
    if not lexeme.key[0].isalpha() or lexeme.key in _EMPTY:
        return
    if not known - {"DEED_NOUN", "EVENT"} and (is_a_name or not (known or lexeme.key in PARSER.keywords)):
        lexeme.meanings["NEW"] = lexeme.text
    if " " not in lexeme.text and lexeme.key not in _NEVER_A_NEW_VERB and not known & {"DEED", "NUMBER", "PLAYER"}:
        lexeme.meanings["NEW_VERB"] = lexeme.text.lower()
