"""A built-in rule: its settings, kinds, events, commands, hooks and words, declared side by side."""

from __future__ import annotations

import copy
import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from mailnomic.engine.commands import Command, Office, Role
from mailnomic.engine.content import Block, Place
from mailnomic.engine.deeds import Deed
from mailnomic.engine.entities import Entity, Player, Thing
from mailnomic.engine.errors import Ground
from mailnomic.engine.events import BEFORE, ON, Event
from mailnomic.engine.kinds import Kind
from mailnomic.engine.settings import Setting

if TYPE_CHECKING:
    from mailnomic.engine.game import Game

T = TypeVar("T")
V = TypeVar("V", bound=Event)
F = TypeVar("F", bound=Callable[..., Any])
Declared = TypeVar("Declared", bound=type[Event] | type[Thing])
Hinter = Callable[["Game", Player], tuple[str, str] | None]
Part = Callable[["Game", Any], Iterable[Block]]


class Goal(NamedTuple):
    """The score that players are working toward."""

    heading: str  # "To be Exalted"
    needed: Callable[[Game, int], int]  # by a player who has this score


def _unwrapped(text: str) -> str:
    return re.sub(r"(?<=\S)\n(?=\S)", " ", inspect.cleandoc(text))


@dataclass(eq=False)
class Mechanic:
    """Games store a mechanic by `name`, so that must never change.

    One that several rulesets share has no words of its own. Each ruleset supplies them with `worded`.
    """

    name: str
    title: str = ""
    wording: str = ""
    reading: str = ""  # how the server reads the rule where its words leave room
    known_as: str = ""  # its title in the original game, by which an imported rule is matched
    essential: bool = False  # it is added to an imported ruleset that lacks it, and no amendment ends it
    needed: bool = False  # it ends only with an amendment that the server can read in full
    serves_law: bool = False  # a rule's effects may use its commands even when the moderator no longer can
    sets: list[tuple[Setting[Any], Any]] = field(default_factory=list)  # for as long as its rule stands
    upholds: list[Ground] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)  # that it gives for gains and losses
    grounds: list[str] = field(default_factory=list)  # of its objections
    seats: list[Office] = field(default_factory=list)  # figures of the game whose names nobody may take
    goals: list[Goal] = field(default_factory=list)
    deeds: list[Deed] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # its own, and those of the mechanics that it includes
    settings: list[Setting[Any]] = field(default_factory=list)
    kinds: list[Kind] = field(default_factory=list)
    events: list[type[Event]] = field(default_factory=list)
    families: list[type[Thing]] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    hooks: list[tuple[str, str, Callable[[Game, Any], None]]] = field(default_factory=list)
    hints: list[Hinter] = field(default_factory=list)
    parts: list[tuple[Place, Part]] = field(default_factory=list)
    conditions: list[Callable[[Player], str]] = field(default_factory=list)
    api_keys: list[tuple[str, Callable[[Game, Any], dict[str, Any]]]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.wording, self.reading = _unwrapped(self.wording), _unwrapped(self.reading)
        self.names.append(self.name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mechanic) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    # For rulesets

    def worded(
        self, title: str, wording: str, *, reading: str = "", known_as: str = "", essential: bool = False
    ) -> Mechanic:
        """The same mechanic, as a rule in a ruleset's own words."""
        rule = copy.copy(self)
        rule.title, rule.wording, rule.reading = title, _unwrapped(wording), _unwrapped(reading)
        rule.known_as, rule.essential = known_as, essential
        return rule

    def including(self, *others: Mechanic) -> Mechanic:
        """The same mechanic with all that the others declare, so that they are one rule and end together."""
        whole = copy.copy(self)
        whole.needed = any(each.needed for each in (self, *others))
        for name in (each.name for each in fields(self) if isinstance(getattr(self, each.name), list)):
            setattr(whole, name, [item for mechanic in (self, *others) for item in getattr(mechanic, name)])
        return whole

    # Declaring

    def setting(self, name: str, default: T, meaning: str, **bounds: Any) -> Setting[T]:
        setting = Setting(name, default, meaning, **bounds)
        self.settings.append(setting)
        return setting

    def kind(self, name: str, thing: type[Thing], price: Setting[int] | None = None) -> Kind:
        kind = Kind(name, thing.defaults["family"], price, thing=thing)
        self.kinds.append(kind)
        return kind

    def declares(self, cls: Declared) -> Declared:
        """Decorates the class of an event, so that scripts can hear it, or of a thing, so that it can be loaded."""
        declared: list[Any] = self.events if issubclass(cls, Event) else self.families
        declared.append(cls)
        return cls

    def command(self, *patterns: str, by: Role = Role.PLAYER, name: str = "", **options: Any) -> Callable[[F], F]:
        """Declares a command. The function's docstring is its help, and its name is the pattern's opening words."""

        def declare(run: F) -> F:
            help, called = _unwrapped(run.__doc__ or ""), name or opening_words(patterns[0])
            self.commands.append(Command(called, patterns, help, by, run, serves_law=self.serves_law, **options))
            return run

        return declare

    def before(self, event: type[V]) -> Callable[[Callable[[Game, V], None]], Callable[[Game, V], None]]:
        return _appending(self.hooks, BEFORE, event.name)

    def on(self, event: type[V]) -> Callable[[Callable[[Game, V], None]], Callable[[Game, V], None]]:
        return _appending(self.hooks, ON, event.name)

    def hint(self, hinter: Hinter) -> Hinter:
        """Declares a function that suggests a player's next move, as a reason and a command, or None."""
        self.hints.append(hinter)
        return hinter

    def part(self, place: Place) -> Callable[[F], F]:
        """Declares a function that gives blocks for a mail or a page, for as long as the rule is in force."""
        return _appending(self.parts, place)

    def condition(self, describe: Callable[[Player], str]) -> Callable[[Player], str]:
        """Declares a function that gives a word for the state that a player is in, or nothing."""
        self.conditions.append(describe)
        return describe

    def api(self, entity: type[Entity]) -> Callable[[F], F]:
        """Declares a function that gives keys for such entities in `/api/state`. They stay after a repeal."""
        return _appending(self.api_keys, entity.table)


def _appending(declarations: list[Any], *key: object) -> Callable[[F], F]:
    def declare(function: F) -> F:
        declarations.append((*key, function))
        return function

    return declare


def opening_words(pattern: str) -> str:
    return re.sub(r"\|\S+", "", re.split(r"[\[<:]", pattern)[0]).strip().lower()
