"""One step of a message: a command to run, or a slip to report."""

from dataclasses import dataclass

from mailnomic.language import verdicts
from mailnomic.language.message import Line, Voice
from mailnomic.language.orders import Order
from mailnomic.language.slips import Slip
from mailnomic.language.tokens import tidy


@dataclass
class Step:
    """With neither an order nor a slip, it only bears on other steps, as `as Ash` does."""

    source: list[Line]  # read again, these lines give the same step
    order: Order | None = None
    slip: Slip | None = None
    left_out: str = ""  # where its text, which had no `end`, was taken to stop
    said: str = ""  # the sentence that it was read from

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.source if line.voice is Voice.VERBATIM).strip("\n")

    @property
    def line(self) -> str:
        first = self.source[0]
        return verdicts.spelt_out(first) or tidy(first.text)
