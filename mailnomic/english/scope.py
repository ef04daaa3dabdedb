"""What is known while one reading of a sentence is built: its event, the people in it, and what came before."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from mailnomic.engine.deeds import Deed
from mailnomic.engine.words import plural, singular
from mailnomic.english.tree import OTHER, PLAYER, Tree
from mailnomic.english.vocabulary import Noun, Vocabulary
from mailnomic.language.parsing import Node, Word
from mailnomic.language.slots import nearest


class Unreadable(Exception):
    """This reading of the words makes no sense. With a reason, that is worth telling the author."""


def unreadable() -> Any:
    """For use within an expression."""
    raise Unreadable


class Someone:
    """ "A player", whose part in the event may not be known until later in the sentence."""

    def __init__(self, role: str = "") -> None:
        self.role = role


@dataclass
class Earlier:
    """What the sentences before this one leave for "this", "it" and "the target" to mean."""

    event: Tree | None = None
    is_a_move: bool = False
    kind: Noun | None = None
    implied: tuple[str, str] | None = None  # what the move's verb does already, as eating a Pie uses it up


@dataclass
class Scope:
    vocabulary: Vocabulary
    sentence: str
    earlier: Earlier
    choice: int  # which way to take whatever can be taken in two ways
    may_invent: bool  # a counter or a title that nothing has declared
    event: Tree | None = None
    people: list[Someone] = field(default_factory=list)
    conditions: list[Tree | None] = field(default_factory=list)  # on the event as a whole
    declared: list[Tree] = field(default_factory=list)
    subject: Any = None  # of the statement or description that is being built
    kind: Noun | None = None  # the last that was named
    first_only: str | None = None
    had_a_choice: bool = False
    is_a_threshold: bool = False  # it says "reaches", or "when"
    is_strict: bool = False  # a payment that can't be made refuses the move

    def choose(self, options: list[Any]) -> Any:
        self.had_a_choice |= len(options) > 1
        return options[self.choice % len(options)]

    @contextmanager
    def about(self, subject: Any) -> Iterator[None]:
        outer, self.subject = self.subject, subject
        try:
            yield
        finally:
            self.subject = outer

    def happen(self, event: Tree) -> None:
        if self.event not in (None, event):
            raise Unreadable("It has two different occasions. Give each a sentence of its own.")
        self.event = event

    def cast(self, who: Any, role: str) -> None:
        """Gives someone their part in the event."""
        if (who.role if isinstance(who, Someone) else None) not in ("", role):
            raise Unreadable
        if any(each.role == role and each is not who for each in self.people):
            raise Unreadable
        who.role = role

    def someone(self) -> Someone:
        self.people.append(Someone())
        return self.people[-1]

    def in_role(self, role: str) -> Someone:
        """Where this sentence has no event, it goes on with the one before."""
        if self.event is None and self.earlier.event and not self.people:
            self.event = self.earlier.event
        for each in self.people:
            if each.role == role:
                return each
        if role not in self.roles:
            raise Unreadable
        self.people.append(Someone(role))
        return self.people[-1]

    @property
    def deed(self) -> Deed | None:
        return self.vocabulary.deeds.get(self.event[1]) if self.event and self.event[0] == "deed" else None

    @property
    def roles(self) -> tuple[str, ...]:
        if self.event is None or self.event[0] in ("dawn", "dusk", "once"):
            return ()
        return (PLAYER, OTHER) if self.deed and self.deed.done_to else (PLAYER,)

    def money(self) -> str:
        if not self.vocabulary.money:
            raise Unreadable("Say of what, as this game has no money of its own.")
        return self.vocabulary.money

    def noun(self, node: Node | Word, family: str = "counter") -> Noun:
        """The kind that a node names. One that is new is declared, where that is allowed."""
        word = node if isinstance(node, Word) else node.first("KIND") or node.first("FAMILY") or node.first("NEW")
        if word.name != "NEW":
            self.kind = word.value
        elif (
            hint := nearest(word.value, (k for k, each in self.vocabulary.words.items() if "KIND" in each), 1)
        ) and len(hint) > 4:
            raise Unreadable(f'The game has no "{word.value}". Did you mean {self.vocabulary.kind(hint).name}?')  # type: ignore[union-attr]
        elif self.may_invent and word.value[0].isupper():
            is_counted = family == "counter" and re.search(rf"(?i)\ban? {re.escape(word.value)}", self.sentence)
            self.kind = self.declare(plural(word.value) if is_counted else word.value, family)
        else:
            raise Unreadable(f'The game has no "{word.value}". Declare it first: "{word.value.title()} is a counter."')
        assert self.kind
        return self.kind

    def declare(self, name: str, family: str, flags: Iterable[str] = (), as_written: bool = False) -> Noun:
        """Things are named in the singular, and balances as they would be counted."""
        name = name[0].upper() + name[1:]
        if not re.fullmatch(r"[^\W\d][^\d:,\"{}]{0,39}", name):
            raise Unreadable
        name = name if family in ("counter", "currency") or (as_written and family == "title") else singular(name)
        self.declared.append(["kind", name, family, sorted(flags)])
        self.kind = Noun(name, family)
        return self.kind


def nodes(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Node)]


def child(node: Node, *names: str) -> Any:
    """The first of its own children with one of these names."""
    return next((each for each in node.children if each.name in names), None)


def children(node: Node, *names: str) -> list[Any]:
    return [each for each in node.children if each.name in names]


def settled(tree: Any) -> Any:
    """With everyone in their part."""
    if isinstance(tree, Someone):
        return tree.role or PLAYER
    return [settled(each) for each in tree] if isinstance(tree, list) else tree


def swapped(node: Any, old: Node, new: Node) -> Any:
    if node is old:
        return new
    return Node(node.name, [swapped(each, old, new) for each in node.children]) if isinstance(node, Node) else node
