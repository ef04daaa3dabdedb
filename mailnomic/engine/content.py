"""What a mechanic has to say to people, as data. Mail and pages each render it in their own way."""

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    """A paragraph in the server's own words."""

    text: str


@dataclass(frozen=True)
class Quote:
    """Somebody's words, with their line breaks."""

    text: str


@dataclass(frozen=True)
class Example:
    """Something that the reader could write."""

    text: str


@dataclass(frozen=True)
class Link:
    text: str
    path: str  # within the site


Block = Heading | Text | Quote | Example | Link


class Place(Enum):
    """Where a mechanic may add blocks. Its function is given the game, and the subject that is named here."""

    WELCOME = auto()  # the Person, or None in an invitation
    FRONT_PAGE = auto()  # None
    SCORES = auto()  # None
    OWN = auto()  # the Person, under a receipt and on their table: what is waiting for them
    SUBMISSION = auto()  # the Submission, wherever it is shown in public
