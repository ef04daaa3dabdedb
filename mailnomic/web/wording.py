"""Plain words for what a command's declaration says in the shorthand of mail."""

from mailnomic.engine.words import listed, one
from mailnomic.language.patterns import Pattern, Slot

MAX_CHOICES_IN_A_LABEL = 3
_NOUNS = {
    "address": "mail address",
    "anyone": "person, player or thing",
    "goods": "what",
    "integer": "number",
    "kind": "kind of thing",
    "noun": "name",
    "quote": "wording",
    "submission": "proposal or Point of Order",
    "target": "player",
}


def label_of(slot: Slot) -> str:
    return _opening(_noun_for(slot))


def _noun_for(slot: Slot) -> str:
    """A slot is named for its function's sake. Some names are nouns; others only qualify their type."""
    name, choices = slot.name.replace("_", " "), [each.strip() for each in slot.type_name.split("|")]
    if len(choices) > 1:
        return listed(choices, "or") if len(choices) <= MAX_CHOICES_IN_A_LABEL else name
    noun = _NOUNS.get(slot.type_name, slot.type_name)
    if name in ("old", "new"):
        return f"{name} {noun}" if slot.type.free or slot.type_name == "quote" else noun
    if slot.type_name == "rule" and name.endswith("ing"):
        return f"rule that you are {name}"
    return noun if slot.name == slot.type_name else name


def heading_of(pattern: Pattern) -> str:
    """`Accept a proposal amending a rule`."""
    required = [each for run, optional in pattern.parts if not optional for each in run if str(each) != ":"]
    words = " ".join(_in_a_heading(each) if isinstance(each, Slot) else str(each) for each in required)
    return _opening(words.replace("rule a rule", "a rule"))


def _in_a_heading(slot: Slot) -> str:
    noun = _noun_for(slot)
    if slot.name == "enforce":
        return "enforce it"
    return {"goods": "something", "rule": "a rule", "names": noun, "quote": noun}.get(slot.type_name) or one(noun)


def _opening(words: str) -> str:
    return words[:1].upper() + words[1:]
