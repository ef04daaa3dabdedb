"""Enforcing the text of a rule, and saying how it is read."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from mailnomic.engine import law
from mailnomic.engine.commands import Role
from mailnomic.engine.content import Answer, Block, Example, More, Place, Quote, Text
from mailnomic.engine.entities import Person, Provision, Rule, Submission
from mailnomic.engine.errors import Unclear
from mailnomic.engine.game import Enactment, Game
from mailnomic.engine.mechanic import Mechanic
from mailnomic.engine.rulebook import READING, SCRIPT, SETTING
from mailnomic.engine.words import counted, shortened
from mailnomic.language import prose
from mailnomic.language.switches import ENFORCE_TEXT

RULE = Mechanic("enforcing", serves_law=True)
TEXT = "text"  # the name of the provision that holds the reading of a rule's own words
Reading = dict[str, Any]
ENFORCED, IN_PART, BY_HAND, DIFFERS = (
    "enforced by the server",
    "enforced in part",
    "kept by hand",
    "text and server may differ",
)
MAX_SHOWN = 40  # sentences


def reading_of(game: Game, rule: Rule) -> Provision | None:
    return next((each for each in law.provisions_of(game, rule, READING) if each.name == TEXT), None)


def can_be_enforced(reading: Reading | None) -> bool:
    return reading is not None and any(each["clauses"] for each in reading["sentences"])


def own_words(rule: Rule) -> str:
    """What is left for English to enforce. A built-in rule's first words are its mechanic's."""
    if rule.mechanic and not any(each.get("replaces") for each in rule.amendments):
        return "\n\n".join(each["text"] for each in rule.amendments if "text" in each)
    return re.sub(r"(?m)^\(Added by \w+\) ", "", rule.text)


def put_in_force(game: Game, rule: Rule, reading: Reading, since: int) -> None:
    """It takes the place of any earlier reading. What both declare is kept, with all that players have of it."""
    _end(game, rule, since)
    with game.enacting(Enactment(rule, since)):
        game.english.put_in_force(game, reading, TEXT)
    law.tidy(game, f"P{since}" if since else f"enforcing {rule}")


def _end(game: Game, rule: Rule, since: int) -> None:
    for each in law.provisions_of(game, rule):
        if (each.sort == READING and each.name == TEXT) or each.from_text:
            law.end(game, each, since)


def read_afresh(game: Game, rule: Rule, since: int, approved: bool = False) -> None:
    """After its words have changed, so that the old meaning never stays. `approved` words are to be enforced."""
    was_enforced = reading_of(game, rule)
    if was_enforced or ((approved or game.value(ENFORCE_TEXT)) and not law.provisions_of(game, rule, SCRIPT)):
        _end(game, rule, since)  # first, or the words that it had declared would be read as another rule's
        if can_be_enforced(reading := game.english.read(game, own_words(rule))) or was_enforced:
            put_in_force(game, rule, reading, since)


def read_first_rules(game: Game) -> None:
    """Those that the host wrote. The ones that a ruleset leaves to its players stay with them."""
    own = {first.text for first in game.ruleset.rules}
    for _, rule in sorted(game.state.rules.items()):
        if rule.in_force and not rule.mechanic and rule.wording not in own:
            read_afresh(game, rule, 0)


@RULE.command("enforce rule <rule>", by=Role.MODERATOR, entrenched=True)
def enforce(game: Game, moderator: Person, rule: Rule) -> Answer:
    """Have the server enforce those of a rule's sentences that it can read, from now on."""
    if not rule.in_force:
        raise game.refusal(f"{rule} has been repealed.")
    if (current := reading_of(game, rule)) and current.fault:
        current.fault = None
        game.note("enforced", f"The server enforces {rule} again.")
        return ""
    if current:
        _end(game, rule, game.enactment.since)
    reading = game.english.read(game, own_words(rule))
    if not can_be_enforced(reading):
        sentences = reading["sentences"][:5]
        reasons = " ".join(each["why"] for each in sentences if each["why"])
        offers = [offer for each in sentences for offer in each["offers"]]
        raise Unclear(
            f"The server can't enforce any sentence of {rule}. {reasons}" + " It could read:" * bool(offers), *offers
        )
    game.note("enforced", f"The server now enforces the text of {rule}.")
    put_in_force(game, rule, reading, game.enactment.since)
    return list(described(reading, "enforces"))


@RULE.command("stop enforcing rule <rule>", by=Role.MODERATOR, entrenched=True)
def stop_enforcing(game: Game, moderator: Person, rule: Rule) -> None:
    """Leave a rule's text to people again. What it set up ends, and what it has done stays done."""
    is_unsettled = rule.in_force and rule.mechanic and keeping(game, rule) == DIFFERS
    if reading_of(game, rule) is None and not is_unsettled:
        raise game.refusal(f"The server is not enforcing the text of {rule}.")
    law.require_mutable(game, rule.id)
    if is_unsettled and not mechanic_of(game, rule).essential:
        end_mechanic(game, rule, game.enactment.since)
    _end(game, rule, game.enactment.since)
    game.note("enforced", f"The server no longer enforces the text of {rule}.")
    law.tidy(game, f"no longer enforcing {rule}")


def mechanic_of(game: Game, rule: Rule) -> Mechanic:
    return next(each for each in game.ruleset.mechanics if each.name == rule.mechanic)


def end_mechanic(game: Game, rule: Rule, since: int) -> None:
    """The rule stands, with nothing built in."""
    names = {setting.name for setting, _ in mechanic_of(game, rule).sets}
    for each in law.provisions_of(game, rule, SETTING):
        if each.name in names and not each.from_text:
            law.end(game, each, since)
    rule.wording, rule.amendments = rule.text, []  # the settings that it showed have gone
    rule.mechanic, rule.templated = None, False


def _with_flavour_joined(sentences: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for is_flavour, run in groupby(sentences, lambda each: each["clauses"] is None and not each["why"]):
        first, *rest = run
        yield from (
            [first | {"text": " ".join(each["text"] for each in (first, *rest))}] if is_flavour else (first, *rest)
        )


def described(reading: Reading, verb: str, to_its_author: bool = True) -> Iterator[Block]:
    """Each sentence, with how it is read or why it isn't."""
    for sentence in _with_flavour_joined(reading["sentences"][:MAX_SHOWN]):
        if sentence["clauses"] is not None:
            yield Text(f'The server {verb} "{shortened(sentence["text"], 50)}" like this:')
            yield Quote("\n".join(sentence["says"]))
            continue
        yield Text(f'Left to people: "{shortened(sentence["text"], 200)}" {sentence["why"]}'.strip())
        if sentence["offers"] and to_its_author:
            yield More("It could read a wording such as:")
            yield from map(Quote, sentence["offers"])
    if len(reading["sentences"]) > MAX_SHOWN:
        yield Text(f"It has {counted(len(reading['sentences']) - MAX_SHOWN, 'more sentence')}.")


def offer_to_enforce(game: Game, rule: Rule) -> Iterator[Block]:
    reading = game.english.read(game, own_words(rule)) if rule.in_force and not reading_of(game, rule) else None
    if reading and is_worth_showing(reading):
        yield from described(reading, "can enforce")
    if can_be_enforced(reading):
        yield Text(f"It is not enforced until the {game.title()} says:")
        yield Example(f"enforce rule {rule.id}", label=f"Enforce {rule}")


def is_worth_showing(reading: Reading | None) -> bool:
    return reading is not None and any(each["clauses"] or each.get("why") for each in reading["sentences"])


def keeping(game: Game, rule: Rule) -> str:
    """How far the server does what the rule's text says."""
    provisions = [each for each in law.provisions_of(game, rule) if not each.fault]
    reading = next((each.value for each in provisions if each.sort == READING and each.name == TEXT), None)
    own = [each for each in provisions if not each.from_text and (each.sort != READING or each.name != TEXT)]
    read = [each["clauses"] is not None for each in reading["sentences"]] if reading else []
    if rule.mechanic:
        if rule.retuned:
            return ENFORCED if all(read) else IN_PART
        if not rule.shows_settings or any("old" in each for each in rule.amendments):
            return DIFFERS
        return (
            IN_PART
            if rule.amendments and not (read and all(read)) and not any(each.sort == SCRIPT for each in own)
            else ENFORCED
        )
    reworded = [each["by"] for each in rule.amendments if each.get("replaces") or "old" in each]
    if (
        own
        and reworded
        and all(each.since != reworded[-1] or not each.since for each in own)
        and all(each.since == rule.since and each.day == rule.day for each in own)
        and not any(read)
    ):
        return DIFFERS
    return ENFORCED if (read and all(read)) or (own and not any(read)) else IN_PART if any(read) else BY_HAND


def sentences_of(game: Game, rule: Rule) -> list[dict[str, Any]]:
    """For the API: each sentence, and whether the server now enforces its reading of it."""
    current = reading_of(game, rule)
    if current and (rule.retuned or not rule.mechanic):
        return [
            {"text": each["text"], "enforced": each["clauses"] is not None and not current.fault}
            for each in current.value["sentences"]
        ]
    read = (
        {each["text"] for each in current.value["sentences"] if each["clauses"] is not None}
        if current and not current.fault
        else set()
    )
    texts = (
        each for paragraph in re.split(r"\n\s*\n", rule.text) for each in prose.sentences(" ".join(paragraph.split()))
    )
    return [{"text": text, "enforced": re.sub(r"^\(Added by \w+\) ", "", text) in read} for text in texts]


@RULE.part(Place.SUBMISSION)
def say_how_it_is_read(game: Game, proposal: Submission) -> Iterator[Block]:
    if proposal.reading and proposal.status == "undecided":
        yield from described(proposal.reading, "can enforce", to_its_author=False)


@RULE.part(Place.RULE)
def say_what_is_enforced(game: Game, rule: Rule) -> Iterator[Block]:
    for each in law.provisions_of(game, rule, READING):
        if can_be_enforced(each.value):
            yield from described(each.value, "has stopped enforcing" if each.fault else "enforces", to_its_author=False)
