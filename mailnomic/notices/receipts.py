"""What came of a message, for its sender."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from mailnomic.engine.content import Block, Example, More, Quote, Text, as_blocks, paragraph
from mailnomic.engine.facts import Reader
from mailnomic.engine.words import shortened
from mailnomic.language.interpreter import REFUSED, UNCLEAR, Outcome
from mailnomic.language.message import Line
from mailnomic.notices import views

MAX_NOTES = 80  # for one command


@dataclass
class Receipt:
    outcomes: list[Outcome]
    quoted_commands: list[str] = field(default_factory=list)  # lines that were not run, as they seemed to be quoted
    cut_at: str = ""  # the line that made them seem so, if it had no quote mark
    first_quoted: str = ""
    boilerplate: list[str] = field(default_factory=list)  # how each footer or banner that was left out began
    warnings: list[str] = field(default_factory=list)
    question: str = ""  # the code under which its offer waits for a "yes"

    @property
    def result(self) -> str:
        return ", ".join(outcome.entry for outcome in self.outcomes) or "none"

    @property
    def has_a_command(self) -> bool:
        return any(outcome.status != UNCLEAR for outcome in self.outcomes)

    @property
    def offer(self) -> list[Line]:
        """All that a "yes" would run."""
        return [line for outcome in self.outcomes if outcome.offer for line in (*outcome.offer, Line(""))]

    @property
    def last_act(self) -> int | None:
        """The number of the last command that changed the game, unless that was an undo."""
        acted = [each for each in self.outcomes if len(each.facts) > len(each.notes) and not each.tried]
        return acted[-1].facts[0].act if acted and all(note.subject != "undo" for note in acted[-1].notes) else None

    def blocks(self, reader: Reader, scrub: Callable[[list[Block]], list[Block]]) -> list[Block]:
        """`scrub` strikes addresses from what may be other people's words."""
        above = ["", *(each.said for each in self.outcomes)]
        blocks = [
            block for it, said in zip(self.outcomes, above, strict=False) for block in _outcome(it, said, reader, scrub)
        ]
        if not self.outcomes:
            blocks.append(
                Text("No move was found in what you wrote, so nothing was done, and nobody else has seen it.")
            )
        if reader.is_moderator and self.last_act:
            blocks.append(Text("If that was a mistake, this takes it back, provided that nobody has moved since:"))
            blocks.append(Example(f"undo {self.last_act}", label="Undo"))
        return [*blocks, *self._left_unread(), *map(Text, self.warnings)]

    def _left_unread(self) -> Iterator[Block]:
        if self.boilerplate:
            yield Text("This was taken for your mail system's own footer or banner, and left out:")
            yield from (Quote(shortened(each, 70)) for each in self.boilerplate[:3])
        if self.quoted_commands and self.cut_at:
            yield Text("This looks like the start of an older mail or a signature:")
            yield Quote(shortened(self.cut_at, 100))
            yield More(
                "So what is below it was taken as quoted, and these were not run. To give one, put it at the top:"
            )
        elif self.quoted_commands:
            yield Text("These were taken as quoted, and were not run. To give one, type it with no mark before it:")
        elif self.first_quoted:
            yield Text("Part of your mail was taken as a quote or a signature, starting at:")
            yield Quote(shortened(self.first_quoted, 100))
        yield from (Quote(shortened(line, 100)) for line in self.quoted_commands)


def _outcome(it: Outcome, said_above: str, reader: Reader, scrub: Callable[[list[Block]], list[Block]]) -> list[Block]:
    if it.status == UNCLEAR:
        return [*_unclear(it)]
    how_read: list[Block] = []
    if it.said and it.said == said_above:
        how_read = [Text("It was also read as:"), Quote(it.line)]
    elif it.said:
        how_read = [Text("You wrote:"), Quote(shortened(it.said, 200)), More("That was read as:"), Quote(it.line)]
    if it.status == REFUSED:
        cited = f" by Rule {it.rule}" if it.rule else ""
        verdict = f"{'Would be refused' if it.tried else 'Refused'}{cited}. {it.remark}"
        return [*how_read, More(verdict)] if it.said else [Text(verdict), Quote(shortened(it.line, 200))]
    lines = list(_told(it, reader))
    blocks = scrub([*map(More, lines)] if it.said else paragraph(lines))
    if not (lines or it.remark):
        blocks += [Text(f"{'Tried' if it.tried else 'Done'}, under Rule {it.rule}:"), Quote(shortened(it.line, 200))]
    if isinstance(it.remark, list):
        return [*how_read, *blocks, *_extent(it), *scrub(it.remark)]
    cited = f" (Rule {it.rule})" if it.rule and it.remark and not lines else ""
    return [*how_read, *blocks, *_extent(it), *as_blocks(it.remark + cited)]


def _unclear(it: Outcome) -> Iterator[Block]:
    examples = [shortened(each, 200) for each in it.examples[:40]]
    if not (it.offer and it.text):
        yield from (Text("This was unclear, so nothing was done:"), Quote(shortened(it.said or it.line, 200)))
    yield (Text if it.offer and it.text else More)(str(it.remark))
    yield from [Example("\n".join(examples))] if it.offer else map(Example, examples)
    if it.ends_the_mail:
        yield More("The lines after it were not run either.")


def _told(it: Outcome, reader: Reader) -> Iterator[str]:
    notes, lead, cited = views.told(it.notes, reader), "Trial: " if it.tried else "", 0
    for note in notes[:MAX_NOTES]:
        yield lead + note.text + (f" (Rule {note.rule})" if note.rule not in (0, cited) else "")
        cited = note.rule
    if len(notes) > MAX_NOTES:
        yield f"And {len(notes) - MAX_NOTES} more, which the gazette has."
    for note in it.notes if it.tried and reader.is_moderator else ():
        if note.subject == "word" and note.audience != reader.person:
            yield f"Trial: Rule {note.rule} writes to someone in private."


def _extent(it: Outcome) -> Iterator[Block]:
    """Where a text began and stopped, so that its sender sees at once if it took in too much or too little."""
    words = it.text.split()
    if words and not any(note.subject in ("remark", "told") for note in it.notes):
        yield More("Its text:")
        yield Quote(" ".join(words if len(words) <= 40 else [*words[:15], "[…]", *words[-15:]]))
    if it.left_out:
        yield More('With no line "end", it was taken to stop short of this, which may be no part of it:')
        yield Quote(shortened(it.left_out, 100))
