"""For a sentence that can't be read, the nearest wordings that can. They are offered, and never enforced."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from mailnomic.engine.words import plural, singular
from mailnomic.english import lexing, printing, sentences
from mailnomic.english.scope import Earlier
from mailnomic.english.sentences import NotRead
from mailnomic.english.vocabulary import Vocabulary

MAX_TRIES = 5
# A sentence of each sort, with the words that suggest that sort. HATS and MONEY become the sentence's own nouns.
_MODELS = (
    (r"\b(?:wins?|winner|victor\w*)\b", "The first player to have 5 HATS wins."),
    (
        r"\b(?:instead|rather than|would|double|twice as)\b",
        "Whenever a player who has HAT would gain MONEY, they gain twice as many instead.",
    ),
    (r"proposals?\b.*\b(?:ignor|reject)", 'A proposal that contains the word "please" is ignored.'),
    (r"\b(?:once|twice|times|per day|limit\w*)\b", "A player may not DEED more than once a Day."),
    (r"\b(?:not|cannot|can't|no|nobody|only|forbid\w*|illegal|never)\b", "A player who has no HATS may not DEED."),
    (r"\b(?:may|can)\b", "Once a Day, a player may pay 2 MONEY to pray, and then gains HAT."),
    (r"\b(?:dawn|dusk|morning|night|day|daily)\b", "At dawn, each player who has HAT gains 1 MONEY."),
    (r"\b(?:reach\w*|as soon as|becomes?)\b", "As soon as a player has 3 HATS, that player becomes a Hero."),
    (r"\b(?:when\w*|if|who|each time|every time)\b", "Whenever a player DEEDS, that player gains HAT."),
    (r"\b(?:costs?|price|buy|sold|sells?)\b", "Any player may buy a Cloak for 3 MONEY."),
    (r"\b(?:counter|currency|item|title|there is|has a)\b", "Medals are a counter. Each player starts with 2 Medals."),
)


def nearest_wordings(vocabulary: Vocabulary, sentence: str, stopped_at: int | None) -> list[str]:
    """The sentence less the words that stopped it, if that can be read; and models of its sort."""
    found = []
    for shorter in islice(_shortenings(vocabulary, sentence, stopped_at), MAX_TRIES):
        with suppress(NotRead):
            clauses = sentences.read(vocabulary, shorter, Earlier(), [], may_invent=True).clauses
            found.append(" ".join(printing.sentences(vocabulary, clauses)))
            break
    models = (model for cue, model in _MODELS if re.search(cue, sentence, re.I))
    return [*found, *(_filled(vocabulary, sentence, model) for model in islice(models, 2 - len(found)))]


def _shortenings(vocabulary: Vocabulary, sentence: str, at: int | None) -> Iterator[str]:
    lexemes = lexing.lex(vocabulary, sentence := sentence.strip())
    if at is not None and 1 < at < len(lexemes) < 30:
        for start, after in ((at, at + 1), (at - 1, at), (at, len(lexemes)), (at - 1, len(lexemes)), (at - 1, at + 2)):
            yield sentence[: lexemes[start].start] + (sentence[lexemes[after].start :] if after < len(lexemes) else "")


def _filled(vocabulary: Vocabulary, sentence: str, model: str) -> str:
    lexemes = lexing.lex(vocabulary, sentence)
    kinds = [each.meanings["KIND"].name for each in lexemes if "KIND" in each.meanings]
    deeds = [
        deed.name
        for each in lexemes
        if (deed := each.meanings.get("DEED") or each.meanings.get("DEED_NOUN")) and deed.command
    ]
    money = vocabulary.money or next(iter(kinds), "Florins")
    hat, deed = next((each for each in kinds if each != money), money), next(iter(deeds), "make a proposal")
    deed = deed.removesuffix(" to") + " anything" * (deed in ("buy", "give"))
    blanks = {
        "HATS": plural(hat),
        "HAT": f"1 {singular(hat)}",
        "1 MONEY": f"1 {singular(money)}",
        "MONEY": money,
        "DEEDS": printing.third_person(deed),
        "DEED": deed,
    }
    return re.sub("|".join(blanks), lambda blank: blanks[blank[0]], model)
