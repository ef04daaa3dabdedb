"""Gives every reading that a Lark grammar has for some lexemes. It is the only module that knows the library."""

import copy
import re
from collections import defaultdict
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


class _Production(NamedTuple):
    rule: Any
    first: frozenset[str] | None  # the terminals that it can begin with, or None if it can be empty
    needs: frozenset[str]  # those that it spells out


class _Input:
    """The tokens of one parse, and the rules worth trying at each.

    Left alone, Lark tries each of some thousands of rules at every word, many times over, and a sentence takes seconds.
    """

    def __init__(
        self, productions: dict[str, list[_Production]], kinds: tuple[frozenset[str], ...], only_whole: bool
    ) -> None:
        self._productions, self._kinds, self._only_whole = productions, kinds, only_whole
        self._move_to(0)

    def _move_to(self, at: int) -> None:
        self._next = self._kinds[at] if at < len(self._kinds) else frozenset()
        self._rest = frozenset[str]().union(*self._kinds[at:])
        self._tried: set[str] = set()

    def lex(self, expected: object) -> Iterator[Any]:
        from lark import Token

        for at, names in enumerate(self._kinds):
            (kind := _Terminals(" ".join(sorted(names)))).names = names
            yield Token(kind, str(at))
            self._move_to(at + 1)

    def __getitem__(self, symbol: Any) -> list[Any]:
        if symbol.name in self._tried:
            return []
        self._tried.add(symbol.name)
        return [
            rule
            for rule, first, needs in self._productions[symbol.name]
            if (first is None or not first.isdisjoint(self._next)) and (needs <= self._rest or not self._only_whole)
        ]


class Parser:
    def __init__(self, file: Path, *starts: str) -> None:
        self._file, self._starts = file, list(starts)
        self._trees = lru_cache(maxsize=512)(self._parse)

    @cached_property
    def _lark(self) -> "Lark":
        from lark import Lark  # a game of plain commands never pays for the import
        from lark.lexer import Lexer

        class Lexed(Lexer):
            """Lark wants one, though `_Input` gives it the tokens."""

            def __init__(self, configuration: object) -> None:
                pass

            def lex(self, *state: Any) -> Any:
                raise NotImplementedError

        grammar = self._file.read_text(encoding="utf-8") + SHARED.read_text(encoding="utf-8")
        grammar = re.sub(r'"([^"\n]+)"', r'"~\1"', grammar)  # or Lark would take the word "rule" for the terminal RULE
        return Lark(grammar, start=self._starts, lexer=Lexed, ambiguity="forest", maybe_placeholders=False)

    @cached_property
    def _productions(self) -> dict[str, list["_Production"]]:
        earley, found = self._lark.parser.parser, defaultdict(list)
        for rule in self._lark.rules:
            needs = frozenset(each.name for each in rule.expansion if each.is_term)
            solid = next((at for at, each in enumerate(rule.expansion) if each not in earley.NULLABLE), None)
            first = {term.name for each in rule.expansion[: (solid or 0) + 1] for term in earley.FIRST[each]}
            found[rule.origin.name].append(_Production(rule, None if solid is None else frozenset(first), needs))
        return found

    @cached_property
    def keywords(self) -> dict[str, str]:
        """Each word that the grammar spells out, with the name of its terminal."""
        return {terminal.pattern.value[1:]: terminal.name for terminal in self._lark.terminals}

    def prepare(self) -> None:
        """Builds the parser, if that is not yet done."""
        _ = self.keywords, self._productions

    def readings(self, lexemes: list[Lexeme], start: str) -> list[Node]:
        """Raises NoReading or TooManyReadings."""
        keywords = self.keywords
        kinds = tuple(frozenset([*each.meanings, *filter(None, [keywords.get(each.key)])]) for each in lexemes)
        trees = self._trees(kinds, start)
        if isinstance(trees, int):
            raise NoReading(trees)
        return [_with_words(tree, lexemes) for tree in trees]

    def _parse(self, kinds: tuple[frozenset[str], ...], start: str) -> list[Any] | int:
        forest = self._forest(kinds, start, only_whole=True)
        if isinstance(forest, int):  # which is where it stopped only if no rule was left out
            return int(self._forest(kinds, start, only_whole=False))
        return [tree for (tree,) in _derivations(forest, {})]

    def _forest(self, kinds: tuple[frozenset[str], ...], start: str, only_whole: bool) -> Any:
        from lark.exceptions import UnexpectedEOF, UnexpectedToken

        earley = copy.copy(self._lark.parser.parser)
        earley.predictions = tokens = _Input(self._productions, kinds, only_whole)
        try:
            return earley.parse(tokens, start)
        except UnexpectedToken as error:
            return int(error.token)
        except UnexpectedEOF:
            return len(kinds)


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
