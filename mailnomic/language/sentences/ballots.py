"""Votes in sentences: "I vote for P301 and against P302", or just "Aye." in reply to a proposal."""

import re
from collections import Counter
from typing import Any

from mailnomic.engine.words import fold
from mailnomic.language.parsing import Node
from mailnomic.language.sentences.context import SAME_CHOICE, Context, Meaning, text_of
from mailnomic.language.sentences.phrasebook import Fitted
from mailnomic.language.slips import Slip


def read(context: Context, ballot: Node, sentence: str) -> Meaning | None:
    questions, aside = context.open_questions, text_of(ballot.first("aside"), sentence)
    says_vote = bool(ballot.first("voting"))
    if aside and not re.match(
        r"[,;:(\[–—-]|(?i:(?:from|for) me\b)"
        + (r"|(?i:because|as|since|of course|please|pls|with|obvs?|too|\w+ly)\b" * says_vote),
        aside,
    ):
        return None
    meaning = Meaning(aside=aside)
    for cast in ballot.find("cast"):
        word, names = cast.first("CHOICE").value, _questions(context, cast, says_vote)
        if not names:
            return which(questions, word) if says_vote else None
        for name in names:
            choices = questions.get(name, ("", [word]))[1]
            choice = next(
                (each for same in (word, *SAME_CHOICE.get(word, ())) for each in choices if fold(each) == same), word
            )
            meaning.moves.append(Fitted(f"vote {name} {choice}", context.phrasebook.ballots[0], {}, True))
        is_bare = not (says_vote or cast.first("questions") or cast.first("every_question"))
        if is_bare and word in ("yes", "no", "yep", "nope") and (aside or not context.stands_alone):
            return None  # an answer to something that was said, far more often than a vote
        if not (cast.first("questions") or cast.first("every_question") or context.topic or context.question):
            meaning.doubting("It does not name the question." * (len(questions) > 1))
        if not says_vote and not set(names) <= set(questions):
            return None
    return meaning


def _questions(context: Context, cast: Node, says_vote: bool) -> list[str]:
    open_ones = context.open_questions
    if cast.first("every_question"):
        return list(open_ones)
    names = [f"P{each.value}" for each in cast.find("SUBMISSION")]
    names += [f"P{n.value}" if f"P{n.value}" in open_ones else str(n.value) for n in cast.find("NUMBER")]
    for word in (each.first("WORD").lexeme.key for each in cast.find("named")):
        fitting = [name for name, (question, _) in open_ones.items() if word in re.findall(r"\w+", fold(question))]
        if len(fitting) != 1:
            return []
        names += fitting
    if not names and context.question in open_ones:
        return [context.question]
    if names or (context.topic and f"P{context.topic}" in open_ones):
        return names or [f"P{context.topic}"]
    if says_vote and len(spoken_of := _spoken_of(open_ones, context.said) or _spoken_of(open_ones, context.above)) == 1:
        return spoken_of
    return list(open_ones) if len(open_ones) == 1 and says_vote and not context.topic else []


def _spoken_of(questions: dict[str, Any], text: str) -> list[str]:
    """Those of several questions of which the text has a word that no other question has."""
    words = {name: set(re.findall(r"\w{4,}", fold(question))) for name, (question, _) in questions.items()}
    said, counts = set(re.findall(r"\w+", fold(text))), Counter(word for each in words.values() for word in each)
    return [name for name, own in words.items() if len(words) > 1 and any(counts[word] == 1 for word in own & said)]


def which(questions: dict[str, Any], choice: str) -> Meaning:
    examples = [f"vote {name} {choice}" for name in questions]
    return Meaning(slip=Slip("Say which question this is a vote on:", *examples[:8]))
