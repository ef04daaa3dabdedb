"""The words that a rule can use: the game's as it stands, and those that the text being read has declared."""

import copy
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mailnomic.engine.commands import Role
from mailnomic.engine.deeds import Deed
from mailnomic.engine.game import Game
from mailnomic.engine.kinds import Kind
from mailnomic.engine.marks import marks_on
from mailnomic.engine.rulebook import READING, SCRIPT
from mailnomic.engine.words import fold, plural
from mailnomic.english import tree
from mailnomic.language.patterns import compile_pattern


@dataclass(frozen=True)
class Noun:
    """A kind, which the game may not have yet."""

    name: str
    family: str
    price: str = ""  # the name of its setting


class Vocabulary:
    def __init__(self, game: Game) -> None:
        self.game, self.money = game, game.ruleset.currency.name if game.ruleset.currency else ""
        self.words: dict[str, dict[str, Any]] = {}  # by plain form: what it is as each terminal
        self.traits: dict[str, list[str]] = {}
        self.game_traits: set[str] = set()
        self.may_be_negative = {kind.name for kind in game.rulebook.kinds.values() if kind.negative}
        self.deeds = dict(game.ruleset.deeds)
        self._add_the_games_own()
        for provision in game.state.provisions.values():
            if provision.in_force and provision.sort == READING:
                self.learn(tree.clauses_of(provision.value))
            elif provision.in_force and provision.sort == SCRIPT:
                for name in re.findall(r"""emit\(["']([A-Z][\w ]*)["']""", provision.value["source"]):
                    self.add(name, "EVENT", name)

    def add(self, words: str, terminal: str, value: Any) -> None:
        self.words.setdefault(fold(words), {})[terminal] = value

    def _add_the_games_own(self) -> None:
        game = self.game
        for kind in game.rulebook.kinds.values():
            self._add_kind(Noun(kind.name, kind.family, kind.price.name if kind.price else ""))
            for words in kind.thing.also_called if kind.thing else ():
                self.add(words, "FAMILY", Noun(kind.family, "family"))
        for family in {kind.family for kind in game.rulebook.kinds.values() if kind.price} - set(
            game.rulebook.kinds
        ) | {"item"}:
            self.add(family, "FAMILY", Noun(family, "family"))
        for name, seat in game.ruleset.seats.items():
            is_an_office = any(seat == f"the {each.title}" for each in game.ruleset.offices.values())
            for words in (name, f"imperial {name}"):
                self.add(words, "OFFICE" if is_an_office else "SELLER", seat)
        for name in game.rulebook.settings:
            self.add(name, "SETTING", name)
        known = tuple(deed.command for deed in self.deeds.values() if deed.command)
        for offer in game.rulebook.offers:
            if offer.in_force and offer.command.role is Role.PLAYER and not offer.command.name.startswith(known):
                slots = compile_pattern(offer.command.patterns[0]).slots
                self._add_move(offer.command.name, any(slot.type_name == "player" for slot in slots))
        for deed in list(self.deeds.values()):
            self._add_deed(deed)
        for mark in marks_on(game.realm):
            if mark.show and not mark.secret and type(mark.value) is int:
                self.add(mark.name, "TOTAL", mark.name)

    def _add_kind(self, noun: Noun) -> None:
        for spelling in Kind(noun.name, noun.family).spellings:
            self.add(spelling, "KIND", noun)

    def _add_deed(self, deed: Deed) -> None:
        terminals = {
            "DEED": (deed.name, *deed.verbs),
            "DEED_NOUN": deed.nouns,
            "DOER": deed.doer,
            "DONE_TO": deed.done_to,
        }
        for terminal, phrases in terminals.items():
            for words in phrases:
                self.add(words, terminal, deed)

    def _add_move(self, name: str, has_a_target: bool) -> None:
        stem = name.split()[0].removesuffix("e")
        doers = tuple(stem + ending for ending in ("er", "or", stem[-1] + "er"))
        self.deeds[name] = Deed(name, command=name, nouns=(name,), doer=doers, done_to=("target",) * has_a_target)
        self._add_deed(self.deeds[name])

    def kind(self, name: str) -> Noun | None:
        return self.words.get(fold(name), {}).get("KIND")

    def with_move(self, name: str, has_a_target: bool) -> "Vocabulary":
        """A copy, for the rest of the sentence that makes the move, as that reading may yet be given up."""
        other = copy.copy(self)
        other.deeds = self.deeds | {name: Deed(name, command=name, done_to=("target",) * has_a_target)}
        return other

    def with_clauses(self, clauses: list[tree.Tree]) -> "Vocabulary":
        other = copy.copy(self)
        other.words = {key: dict(meanings) for key, meanings in self.words.items()}
        other.traits, other.game_traits, other.deeds = dict(self.traits), set(self.game_traits), dict(self.deeds)
        other.learn(clauses)
        return other

    def learn(self, clauses: Iterable[tree.Tree]) -> None:
        for sort, *terms in clauses:
            if sort == "kind" and "negative" in terms[2]:
                self.may_be_negative = self.may_be_negative | {terms[0]}
            if sort == "kind" and not self.kind(terms[0]):
                self._add_kind(Noun(terms[0], terms[1]))
            elif sort == "total":
                self.add(terms[0], "TOTAL", terms[0])
            elif sort == "move":
                self._add_move(terms[0], terms[1] == ["player"])
            elif sort == "trait":
                name, values, _, of_the_game = terms
                self.traits[name] = values
                self.game_traits |= {name} if of_the_game else set()
                self.add(name, "TRAIT", name)
                for value in values:
                    for spelling in (value, plural(value)):
                        self.add(spelling, "VALUE", (name, value))
