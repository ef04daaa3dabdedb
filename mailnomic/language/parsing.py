"""Gives every reading that a Lark grammar has for some lexemes. It is the only module that knows the library."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mailnomic.language.lexicon import Lexeme

if TYPE_CHECKING:
    from lark import Lark

SHARED = Path(__file__).with_name("common.lark")
MAX_READINGS = 48


class Node(NamedTuple):
    """What one rule of the grammar matched. Words that the grammar spells out in quotation marks are left out."""

    name: str
    children: "list[Node | Word]"

    def find(self, name: str) -> "list[Any]":
        """The nodes or words of that name, however deep, but not those inside one another."""
        found: list[Node | Word] = []
        for child in self.children:
            found += [child] if child.name == name else child.find(name) if isinstance(child, Node) else []
        return found

    def first(self, name: str) -> Any:
        return next(iter(self.find(name)), None)


class Word(NamedTuple):
    name: str  # of its terminal
    value: Any
    lexeme: Lexeme


class NoReading(Exception):
    def __init__(self, at: int) -> None:
        self.at = at  # the first lexeme that no reading could take


class TooManyReadings(Exception):
    pass


class _Terminals(str):
    """A token's type. Lark gives a token one, and compares it with each terminal, but a word may be several things."""

    names: frozenset[str]
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return other in self.names


class Parser:
    def __init__(self, file: Path, *starts: str) -> None:
        self._file, self._starts = file, list(starts)
        self._trees = lru_cache(maxsize=512)(self._parse)

    @cached_property
    def _lark(self) -> "Lark":
        from lark import Lark, Token  # a game of plain commands never pays for the import
        from lark.lexer import Lexer

        class Lexed(Lexer):
            def __init__(self, configuration: object) -> None:
                pass

            def lex(self, kinds: Any) -> Iterator[Token]:  # type: ignore[override]
                for at, names in enumerate(kinds):
                    (kind := _Terminals(" ".join(sorted(names)))).names = names
                    yield Token(kind, str(at))

        grammar = self._file.read_text(encoding="utf-8") + SHARED.read_text(encoding="utf-8")
        grammar = re.sub(r'"([^"\n]+)"', r'"~\1"', grammar)  # or Lark would take the word "rule" for the terminal RULE
        return Lark(grammar, start=self._starts, lexer=Lexed, ambiguity="forest", maybe_placeholders=False)

    @cached_property
    def keywords(self) -> dict[str, str]:
        """Each word that the grammar spells out, with the name of its terminal."""
        return {terminal.pattern.value[1:]: terminal.name for terminal in self._lark.terminals}

    def prepare(self) -> None:
        """Builds the parser, if that is not yet done."""
        _ = self.keywords

    def readings(self, lexemes: list[Lexeme], start: str) -> list[Node]:
        """Raises NoReading or TooManyReadings."""
        keywords = self.keywords
        kinds = tuple(frozenset([*each.meanings, *filter(None, [keywords.get(each.key)])]) for each in lexemes)
        trees = self._trees(kinds, start)
        if isinstance(trees, int):
            raise NoReading(trees)
        return [_with_words(tree, lexemes) for tree in trees]

    def _parse(self, kinds: tuple[frozenset[str], ...], start: str) -> list[Any] | int:
        from lark.exceptions import UnexpectedEOF, UnexpectedToken

        try:
            forest = self._lark.parse(kinds, start)
        except UnexpectedToken as error:
            return int(error.token)
        except UnexpectedEOF:
            return len(kinds)
        return [tree for (tree,) in _derivations(forest, {})]


def _derivations(node: Any, known: dict[int, list[Any]]) -> list[tuple[Any, ...]]:
    """Each distinct run of children that a node of Lark's parse forest stands for."""
    if node is None:
        return [()]
    if id(node) not in known:
        runs: dict[tuple[Any, ...], None] = {}
        for packed in node.children:
            rule = packed.rule
            name = str(rule.alias or rule.origin.name)
            for left, right in product(_derivations(packed.left, known), _last_child(node, packed, known)):
                run = left + right
                inline = name[0] == "_" or (rule.options.expand1 and len(run) == 1 and not rule.alias)
                runs[run if node.is_intermediate or inline else ((name, run),)] = None
        if len(runs) > MAX_READINGS:
            raise TooManyReadings
        known[id(node)] = list(runs)
    return known[id(node)]


def _last_child(node: Any, packed: Any, known: dict[int, list[Any]]) -> list[tuple[Any, ...]]:
    if not hasattr(packed.right, "token"):
        return _derivations(packed.right, known)
    terminal = packed.rule.expansion[node.s[1] - 1 if node.is_intermediate else -1]
    return [()] if terminal.filter_out else [((terminal.name, int(packed.right.token)),)]


def _with_words(tree: tuple[str, Any], lexemes: list[Lexeme]) -> Any:
    name, below = tree
    if isinstance(below, int):
        return Word(name, lexemes[below].meanings.get(name), lexemes[below])
    return Node(name, [_with_words(child, lexemes) for child in below])
