"""The stored form of a rule in English. It is JSON, and each list begins with its sort.

A reading is {"version": 1, "sentences": [...]}. Each sentence has its "text", and its "clauses" or else None. An
enacted reading is never made again, so a sort's meaning must never change. To change one, add a sort, or a version.

Clauses
    kind NAME FAMILY FLAGS              declares it. FLAGS may hold "secret" and "negative"
    price KIND AMOUNT CURRENCY          puts it on sale, or changes its price
    start KIND AMOUNT                   what each player has of it, now and on joining
    trait NAME VALUES FIRST OF_THE_GAME
    total NAME FIRST                    a number that the whole game has
    setting NAME VALUE
    repeal RULE | transmute RULE | replace RULE OLD NEW | amend RULE TEXT | append RULE TEXT
    once STATEMENTS
    when EVENT CONDITION STATEMENTS FIRST_ONLY      FIRST_ONLY is None, "day" or "game"
    as_soon_as CONDITION STATEMENTS FIRST_ONLY      each time that it comes true of a player
    while CONDITION TITLE
    move VERB OBJECT CONDITION STATEMENTS           OBJECT is None, [player], [noun WORD] or [trait NAME VALUES]
    ban DEED CONDITION
    limit DEED CONDITION TIMES PERIOD               PERIOD is "day", "game" or a number of Days
    cap KIND MOST CONDITION
    instead gain|loss KIND CAUSE CONDITION AMOUNT STATEMENTS
    verdict CONDITION VERDICT STATEMENTS

Events:      dawn | dusk (and True if it is for each player), deed NAME, judged VERDICTS, gain KIND, loss KIND,
             repealed, event NAME
Statements:  do WHO CONDITION ACTS OTHERWISE, if CONDITION STATEMENTS OTHERWISE, total NAME VALUE, game_trait NAME ACT,
             expire
Acts:        gain | lose | pay VALUE KIND, give | take VALUE KIND WHO, set KIND VALUE, trait NAME VALUE, step NAME BY,
             win, faint, wake, exalt, tell WHO KIND
Who:         "player" and "other" in the event, "self" within a statement or a description, named ID NAME,
             each CONDITION, random CONDITION
Values:      a number, count WHO KIND, total NAME, amount, day, players, roll COUNT FACES, length UNIT, times A B,
             plus A B, least A B, stock KIND (of all the players), share VALUE PARTS OF up|down
Conditions:  None, and | or ..., not C, compare TEST A B, awake WHO, is WHO TRAIT VALUE, same WHO WHO, siblings WHO WHO,
             of WHO PERSON_ID NAME, most | fewest WHO KIND ALONE, did WHO DEED FROM TO PASSIVE, ware KIND,
             mentions WORDS, verdict VERDICT, day_multiple N REMAINDER, chance N IN
"""

from collections.abc import Iterable, Iterator
from typing import Any

VERSION = 1
Tree = list[Any]
PLAYER, OTHER, SELF = "player", "other", "self"
CHANGES = ("repeal", "transmute", "replace", "amend", "append")
DECLARATIONS = ("kind", "price", "start", "trait", "total", "setting")


def clauses_of(reading: dict[str, Any]) -> list[Tree]:
    return [clause for sentence in reading["sentences"] for clause in sentence["clauses"] or ()]


def all_of(conditions: Iterable[Tree | None]) -> Tree | None:
    parts = [part for each in conditions if each for part in (each[1:] if each[0] == "and" else [each])]
    return ["and", *parts] if len(parts) > 1 else parts[0] if parts else None


def any_of(conditions: list[Tree]) -> Tree:
    parts = [part for each in conditions for part in (each[1:] if each[0] == "or" else [each])]
    return ["or", *parts] if len(parts) > 1 else parts[0]


_OPPOSITE = {"at_least": "fewer_than", "fewer_than": "at_least", "more_than": "at_most", "at_most": "more_than"}


def negation(condition: Tree | None) -> Tree:
    """With "not" pushed inward, so that it prints as people would say it."""
    assert condition
    sort, *terms = condition
    if sort in ("and", "or"):
        return ["or" if sort == "and" else "and", *map(negation, terms)]
    if sort == "compare" and terms[0] in _OPPOSITE:
        return compare(_OPPOSITE[terms[0]], *terms[1:])
    return terms[0] if sort == "not" else ["not", condition]


def compare(test: str, left: Any, right: Any) -> Tree:
    test, right = {("fewer_than", 1): ("at_most", 0), ("more_than", 0): ("at_least", 1)}.get(
        (test, right) if type(right) is int else ("", 0), (test, right)
    )
    return ["compare", test, left, right]


def has(who: Any, kind: str) -> Tree:
    return compare("at_least", ["count", who, kind], 1)


def within(tree: Any) -> Iterator[Tree]:
    """It and every list inside it."""
    if isinstance(tree, list):
        yield tree
        for each in tree:
            yield from within(each)
