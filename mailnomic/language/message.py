"""What the language is given: lines, each marked with whose words they seem to be."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

MAX_COMMANDS = 50
MAX_LINES = 500  # of commands and chat
MAX_TEXT = 20_000
MAX_REMARK = 5_000
MAX_TITLE = 120
MAX_NAME = 40
MAX_DIGITS = 9
MAX_DICE = 20
TIE = "\u202f"  # a narrow space that doesn't break. Before a word, it shows a line to be from our own mail
OUR_OPENING = "\u2060\u2060"  # invisible. It begins each mail whose reply would be posted


class Voice(StrEnum):
    OWN = "own"
    VERBATIM = "verbatim"  # part of a text, whatever it says: not even `end` ends it
    SPOILT = "spoilt"  # a command whose text could not be taken when it arrived; the next line says why
    QUOTED = "quoted"  # this line is quoted, or introduces a quote
    FOOTER = "footer"  # this line was added by the mail client
    BOILERPLATE = "boilerplate"  # a legal footer or a warning banner, added by a mail server
    CUT = "cut"  # a signature or an unmarked quote starts here, unless this is inside a text closed by `end`
    WALL = "wall"  # an unmarked quote starts here, beyond doubt


class Line(NamedTuple):
    text: str
    voice: Voice = Voice.OWN
    about: int | None = None  # the submission that a bare verdict on this line would judge


class Thread(NamedTuple):
    """The conversation that a mail replies to, where its writer's chat is posted."""

    opening: str  # the command that posts there, up to its colon
    sure: bool  # if not, the writer is asked first


@dataclass
class Message:
    lines: list[Line]
    subject: str = ""  # only where it counts: the mail is no reply or forward
    scripts: list[str] = field(default_factory=list)  # from attachments
    topic: int | None = None  # the submission that "it" and "this" mean
    thread: Thread | None = None
    exact: dict[str, str] = field(default_factory=dict)  # a form's arguments, just as they were typed

    @classmethod
    def typed(cls, text: str) -> "Message":
        return cls([Line(line) for line in text.splitlines()])
