"""The comparisons of `common.lark`, which the conditions of moves and of rules both use."""

import operator
from collections.abc import Callable

from mailnomic.language.parsing import Node, Word

TESTS: dict[str, Callable[[int, int], bool]] = {
    "at_least": operator.ge,
    "more_than": operator.gt,
    "at_most": operator.le,
    "fewer_than": operator.lt,
    "exactly": operator.eq,
}


def count_in(node: Node | Word) -> int:
    return int(node.value) if isinstance(node, Word) else 1


def comparison_in(node: Node) -> tuple[str, int]:
    """The name of its test, and the number to compare with. To have "0 Hats" is to have none."""
    if node.name in ("none", "some"):
        return ("at_most", 0) if node.name == "none" else ("at_least", 1)
    number = count_in(node.children[0])
    return ("at_most", 0) if (node.name, number) == ("at_least", 0) else (node.name, number)
