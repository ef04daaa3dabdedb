"""The two ways in which a command comes to nothing. Either way the game is left as it was."""

from enum import Enum, auto


class Refusal(Exception):
    """The command is understood, and a rule forbids it."""

    def __init__(self, reason: str, rule: int) -> None:
        super().__init__(reason)
        self.reason, self.rule = reason, rule


class Unclear(Exception):
    """The command can't be understood without guessing. `examples` are lines that the sender may have meant."""

    def __init__(self, reason: str, *examples: str) -> None:
        super().__init__(reason)
        self.reason, self.examples = reason, examples


class Ground(Enum):
    """Why the engine itself refuses. Each is upheld by one rule, whose number the receipt cites."""

    AUTHORITY = auto()
    NUMBERING = auto()
    OWNERSHIP = auto()
    OUT_OF_PLAY = auto()
    MEANS = auto()
    GAME_OVER = auto()
    IMMUTABILITY = auto()
    TURNS = auto()  # players propose in turn
