"""Reads a message step by step. Each line is read only when its turn comes, as a command may make a new name."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice, pairwise, takewhile

from mailnomic.engine.commands import Body, Speaker
from mailnomic.engine.entities import Player
from mailnomic.engine.game import Game
from mailnomic.engine.words import shortened
from mailnomic.language import framing, posting, prose, texts, verdicts
from mailnomic.language.grammar import Grammar, takes_a_text
from mailnomic.language.message import MAX_COMMANDS, MAX_LINES, MAX_NAME, Line, Message, Voice
from mailnomic.language.orders import Order, understand
from mailnomic.language.sentences import submitting
from mailnomic.language.sentences.context import Context
from mailnomic.language.sentences.paragraph import Paragraph
from mailnomic.language.sentences.phrasebook import Fitted
from mailnomic.language.slips import Slip, asking
from mailnomic.language.spotting import is_a_command, may_judge, order_in
from mailnomic.language.steps import Step
from mailnomic.language.switches import SENTENCES
from mailnomic.language.tokens import tidy

_PROPOSAL_SUBJECT = re.compile(r"(?i)^\W?(?:new )?proposal\W?(?: ?[:–—-] ?|$|(?<=[\]:]) ?)")


class Reading:
    def __init__(self, game: Game, speaker: Speaker, message: Message) -> None:
        self.game, self.speaker, self.message = game, speaker, message
        self.lines, self.scripts = message.lines, list(message.scripts)
        self.at = 0
        self._openers: dict[str, bool] = {}  # asked again and again of the same lines
        self.actor: Player | None = None
        self.passed_over: list[str] = []  # lines that were taken as quoted
        self.cut_at = ""  # the line below which nothing was read
        self.is_muddled = False  # something in it was unclear
        self.chat: list[str] = []  # the sender's own lines that were no move
        self.remarks: list[str] = []  # about sentences that were understood, and called for nothing
        self._chat_at = -1  # the last line that was prose
        self._pending: Iterator[Step] | None = None  # the rest of a paragraph's steps
        self._framed = "", -1  # a heading's doubt, and the line that it reaches to
        self._context = Context(game, speaker)

    def __iter__(self) -> Iterator[Step]:
        subject = _PROPOSAL_SUBJECT.sub("propose ", self.message.subject)
        if self._proposes(subject) and not any(self._proposes(line.text) for line in self._ahead()):
            self.lines, subject = [Line(subject), *self.lines], ""
        steps = []
        for step in self._steps():
            steps.append(step)
            yield step
        if subject and not any(step.order or (step.slip and step.slip.governs) for step in steps):
            yield from self._subject_step(subject, quietly=any(step.slip for step in steps))
        if (thread := self.message.thread) and not self.game.trial_for:
            muddled = self.is_muddled or any(step.slip for step in steps)
            yield from posting.steps(self.game, self.speaker, thread, self.chat, muddled)

    @property
    def chat_words(self) -> int:
        return sum(len(line.split()) for line in self.chat)

    def _subject_step(self, subject: str, quietly: bool) -> Iterator[Step]:
        self.lines, self.at = [Line(subject), Line(""), *self.lines], 0
        first = self._step()
        for step in chain([first], self._pending or ()):
            if step and (step.order or not (quietly or step.said)):
                yield step

    def _steps(self) -> Iterator[Step]:
        count = read = 0
        while self.at < len(self.lines) or self._pending:
            if not self._pending and self.lines[self.at].voice is Voice.QUOTED:  # most lines of most mails
                self.passed_over.append(self.lines[self.at].text)
                self.at += 1
                continue
            read += not self._pending and bool(self.lines[self.at].text)
            if read > MAX_LINES:
                slip = Slip(f"Outside its texts, only the first {MAX_LINES} lines of a mail are read.").governing()
                yield Step(self.lines[self.at : self.at + 1], slip=slip)
                return
            step = self._step()
            if step is None:
                continue
            count += bool(step.order or step.slip)
            if count > MAX_COMMANDS:
                slip = Slip(f"A mail holds at most {MAX_COMMANDS} commands.").governing()
                yield Step(step.source[:1], slip=slip)
                return
            yield step

    def _step(self) -> Step | None:
        if self._pending:
            step = next(self._pending, None)
            self._pending = self._pending if step else None
            return step
        line = self.lines[self.at]
        self.at += 1
        if line.voice is Voice.SPOILT:
            self.at += 1
            return Step(self.lines[self.at - 2 : self.at], slip=Slip(self.lines[self.at - 1].text))
        if line.voice is not Voice.OWN:
            self._pass_over(line)
            return None
        try:
            return self._own_step(line)
        except Slip as slip:
            return (
                None if self._may_be_prose(line, slip) and self._begin_a_paragraph(line) else self._slipped(line, slip)
            )

    def _may_be_prose(self, line: Line, slip: Slip) -> bool:
        """A garbled opening of a text must never let that text be run as moves."""
        opens_a_text = slip.governs and (line.text.rstrip().endswith(":") or self._may_open_a_text(line.text))
        if self.game.value(SENTENCES) and submitting.EXCLAIMED.match(line.text):
            return True
        if opens_a_text and self.game.value(SENTENCES):
            return any(submitting.opening_in(self._context, each) for each in prose.sentences(tidy(line.text)))
        has_a_bad_name = any("@" in word[1:] or len(word) > MAX_NAME for word in line.text.split()[:4])
        return not (slip.is_firm or has_a_bad_name)

    def _slipped(self, line: Line, slip: Slip) -> Step | None:
        rest = []
        if slip.governs or self._may_open_a_text(line.text):
            rest, self.at, slip.governs = list(self._own_lines(self.at)), len(self.lines), True
        elif prose.signs_off(self._above(), line.text) or self._is_only_talk(line, slip):
            return self._chat(line)
        if slip.offer:
            slip.offer = [*([Line(f"as {self.actor}")] if self.actor else []), *slip.offer, *rest]
        return Step([line, *rest], slip=slip)

    def _pass_over(self, line: Line) -> None:
        self.chat.append("")
        if line.voice not in (Voice.FOOTER, Voice.BOILERPLATE):
            self.passed_over.append(line.text)
        if line.voice in (Voice.CUT, Voice.WALL):
            self.cut_at = line.text
            self.passed_over += [each.text for each in self.lines[self.at :]]
            self.at = len(self.lines)

    def _own_step(self, line: Line) -> Step | None:
        if not line.text.strip():
            self.chat.append("")
            return None
        if line.about and verdicts.comment_in(line.text) is not None:
            return self._comment_step(line)
        meant = self._understand(line) or self._heads_a_list(line)
        if isinstance(meant, Player):
            self.actor = meant
            return Step([line])
        if meant is None:
            return None if self._begin_a_paragraph(line) else self._chat(line)
        hails = re.match(r"(?i)point of order, ", line.text) and submitting.EXCLAIMED.match(line.text)
        if (hails or framing.is_prose(meant, line.text)) and self._begin_a_paragraph(line):
            return None
        if doubt := self._doubt_about(line, meant):
            return self._doubted(line, meant, doubt)
        meant.actor = meant.actor or self.actor
        self._context.remember(meant.args.values())
        if meant.offer.command.name in ("accept", "reject", "ignore") and meant.args["proposal"].id == line.about:
            meant.args["comment"] = meant.args.get("comment") or self._comment_on(line.about)
        meant.args |= self.message.exact if meant.offer.command.name != "try" else {}
        if takes_a_text(meant.offer.command, meant.args):
            return self._with_text(line, meant)
        if meant.open_ended and (more := self._wrapped_on(line, self.at)):
            self.at += len(more)
            return self._own_step(line._replace(text=" ".join([line.text, *more])))
        if meant.offer.command.body is Body.REMARK:
            self._chat_at = self.at - 1
        return Step([line], meant)

    def _heads_a_list(self, line: Line) -> Player | None:
        """The sender's player, in a heading such as "Alder's moves:"."""
        found = framing.OWN_LIST.fullmatch(line.text.strip()) if self.game.value(SENTENCES) else None
        player = self.game.state.named(found[1] or found[2]) if found else None
        return player if isinstance(player, Player) and player.person == self.speaker.person else None

    def _chat(self, line: Line) -> Step | None:
        if self._may_open_a_text(line.text):
            raise Slip('It seems to begin a text that runs to "end", but is no command. Send "help" for the forms.')
        self._note_a_heading(line.text)
        self._chat_at = self.at - 1
        self.chat.append(line.text)
        # In a held mail, this may name a player whom an earlier line has yet to make.
        names_a_player = len(line.text) <= MAX_NAME + 4 and re.fullmatch(r"(?i)as .+|.+:", tidy(line.text))
        return Step([line]) if names_a_player else None

    def _above(self) -> str:
        """The line before the one that is being read."""
        return self.lines[self.at - 2].text if self.at > 1 else ""

    # The words around a command

    def _note_a_heading(self, text: str) -> None:
        """It governs the block below it, and any further blocks of the same list."""
        first = next(
            (at for at in range(self.at, min(self.at + 3, len(self.lines))) if self.lines[at].text.strip()), None
        )
        if first is None or self._frame or not (doubt := framing.under_a_heading(text, self.lines[first].text)):
            return
        if first > self.at and text.rstrip()[-1].isalnum() and not framing.is_set_off(self.lines[first].text):
            return
        last = first
        for at in range(first + 1, min(first + MAX_LINES, len(self.lines))):
            words = self.lines[at].text
            if words.strip() and at > last + 1 and not (prose.is_a_list_item(words) or words[0].isspace()):
                break
            if words.rstrip().endswith(":") and not prose.is_a_list_item(words) and len(words.split()) > 1:
                break  # another heading
            last = at if words.strip() else last
        self._framed = doubt, last

    @property
    def _frame(self) -> str:
        return self._framed[0] if self.at - 1 <= self._framed[1] else ""

    def _doubt_about(self, line: Line, order: Order) -> str:
        if framing.is_prose(order, line.text):
            return "It may be only talk."
        below = self.lines[self.at] if self.at < len(self.lines) else Line("")
        goes_on = below.voice is Voice.OWN and not (order.open_ended or takes_a_text(order.offer.command, order.args))
        above = self._above() if self._chat_at == self.at - 2 and order.offer.command.body is not Body.REMARK else ""
        doubt = self._frame or framing.between(above, line.text, below.text * goes_on)
        follows_on = above.rstrip()[-1:] not in ("", ".", "!") and len(above.split()) > 1 and order.offer.command.grave
        return doubt or "It may be part of the sentence above it." * follows_on

    def _doubted(self, line: Line, order: Order, doubt: str) -> Step | None:
        if doubt == framing.TALK and not takes_a_text(order.offer.command, order.args):
            self.remarks.append(f'"{shortened(tidy(line.text), 60)}" was taken for talk, and not for a move.')
            return self._chat(line)
        spelt = Line(verdicts.spelt_out(line) or tidy(line.text))
        step = self._with_text(spelt, order) if takes_a_text(order.offer.command, order.args) else Step([spelt])
        source = [*([Line(f"as {self.actor}")] if self.actor else []), *step.source]
        doubt = "It seems to be only a draft or an example." if doubt == framing.TALK else doubt
        return Step([line], slip=step.slip or asking(f"{doubt} Did you mean this?", source))

    def _is_only_talk(self, line: Line, slip: Slip) -> bool:
        if self._frame == framing.TALK or (self._chat_at == self.at - 2 and prose.is_unfinished(self._above())):
            return True
        is_prose = self.game.value(SENTENCES) and len(line.text.split()) > 6 and line.text.rstrip()[-1] in ".!?"
        return slip.is_weak and bool(self.message.thread or is_prose)

    # Sentences

    def _begin_a_paragraph(self, line: Line) -> bool:
        """Whether the paragraph that starts at this line has a move in it. If so, its steps come next."""
        goes_on = self._chat_at == self.at - 2 and prose.runs_on(self._above(), line.text)
        if not self.game.value(SENTENCES) or self._frame == framing.TALK or goes_on or line.voice is not Voice.OWN:
            return False
        lines = [line.text]
        for each in self.lines[self.at : self.at + MAX_LINES]:
            if (
                each.voice is not Voice.OWN
                or not self._runs_on(lines[-1], each.text)
                or self._stands_apart(lines[-1], each)
            ):
                break
            lines.append(each.text)
        number = self._context.question = "" if self.message.topic else self._number_for(line)
        self._context.above = " ".join(each.text for each in self.lines[max(0, self.at - 4) : self.at - 1])
        self._context.topic = line.about or self.message.topic or (int(number[1:]) if number[:1] == "P" else None)
        earlier = " ".join(takewhile(bool, reversed(self.chat[-6:])))
        paragraph = Paragraph(self._context, self, _with_its_please(" ".join(lines)), self._frame, earlier)
        if paragraph.has_a_move():
            self.at += len(lines) - 1
            self._pending = paragraph.steps()
        return self._pending is not None

    def _number_for(self, line: Line) -> str:
        """The proposal or question that a line is about. In "2. Against" it is its own, and never the item's above."""
        own = framing.number_of(line.text)
        above = framing.number_above(self.lines[max(0, self.at - 9) : self.at - 1])
        if not own:
            return above
        is_a_bare_choice = len(tidy(line.text).split()) == 1
        name = next((each for each in (own, f"P{own}") if each in self._context.open_questions), "")
        return name if name and is_a_bare_choice else above * above.startswith("P")

    def _stands_apart(self, above: str, line: Line) -> bool:
        return not prose.dangles(above) and self._is_a_command(line)

    def _runs_on(self, above: str, line: str) -> bool:
        """A line that ends in "I" and a verb goes on, however short it is."""
        found = re.search(r"(?i)\bI (?:hereby )?(\w+)$", above.rstrip())
        is_cut_short = found and line.strip() and "VERB" in self._context.phrasebook.meanings(found[1].lower())
        return prose.runs_on(above, line) or bool(is_cut_short and len(above.split()) > 4)

    def later_words(self) -> str:
        return " ".join(line.text for line in islice(self._own_lines(self.at), 8))[:600]

    def own_lines_below(self) -> list[str]:
        return [
            line.text for line in takewhile(lambda each: each.voice is Voice.OWN, islice(self.lines, self.at, None))
        ]

    def skip(self, count: int) -> None:
        self.at += count

    def has_the_command(self, move: Fitted) -> bool:
        """Whether a plain line of the mail is that command, so that the sentence only announces it."""
        return any(
            order.offer.command.name == move.command.name and all(order.args.get(k) == v for k, v in move.args.items())
            for order in self._plain_orders
            if move.args or not move.command.open_questions
        )

    @cached_property
    def _plain_orders(self) -> list[Order]:
        lines = (line for line in islice(self._own_lines(0), MAX_LINES) if line.voice is Voice.OWN)
        pairs = pairwise(chain([""], (line.text for line in lines)))
        orders = ((text, self._order_in(text)) for above, text in pairs if not prose.dangles(above))
        return [order for text, order in orders if order and not framing.is_prose(order, text)]

    def _understand(self, line: Line) -> Order | Player | None:
        verdict = verdicts.verdict_in(line.text) if may_judge(line.text[:60]) else None
        if command := verdicts.spelt_out(line):
            return understand(self.game, self.speaker, command)
        if verdict and not verdict[1]:
            raise Slip("It is not clear which proposal this judges. Give its number, like this:", f"{verdict[0]} P7")
        meant = understand(self.game, self.speaker, line.text)
        if meant is None and line.about and (verb := verdicts.garbled_verdict(line.text)):
            slip = Slip(
                "A verdict must stand alone on its line, or take one of the other forms:",
                verb,
                f"{verb} P{line.about}: your comment",
                f'accept P{line.about} changing "5" to "4"',
            )
            raise slip.governing("follow" in line.text.lower())
        return meant

    def _with_text(self, line: Line, order: Order) -> Step:
        lines, self.at, left_out = texts.take_text(self.lines, self.at, self._opens_a_text)
        try:
            if order.offer.command.body is Body.LAW and self.scripts:
                lines = self._with_attachment(lines)
            order.args["text"] = texts.joined(lines)
            if order.offer.command.body is Body.REMARK:
                self._require_an_end(lines)
        except Slip as slip:
            return Step([line._replace(voice=Voice.SPOILT), Line(slip.reason, Voice.VERBATIM)], slip=slip)
        if order.offer.command.body is Body.LAW:
            order.args["text"], order.args["effects"] = texts.split_effects(order.args["text"])
        return Step([line, *(Line(text, Voice.VERBATIM) for text in lines), Line("end")], order, left_out=left_out)

    def _require_an_end(self, lines: list[str]) -> None:
        """A move that was meant to follow a remark must not be published as part of it."""
        closed = texts.is_keyword(self.lines[self.at - 1].text, "end")
        if not closed and any(map(self._order_in, lines[:MAX_LINES])):
            raise Slip('It has no line "end", and a command stands in it. Put "end" where your words stop.')

    def _with_attachment(self, lines: list[str]) -> list[str]:
        """The attachment goes to the text that has a bare line `script`, or else to the only text."""
        later = any(self._opens_a_text(line.text) for line in self._ahead())
        if later and texts.split_script("\n".join(lines))[1] != "":
            return lines
        if len(self.scripts) > 1:
            raise Slip("More than one script is attached. Send one in each mail.")
        return texts.attach_script(lines, self.scripts.pop())

    def _wrapped_on(self, line: Line, at: int) -> list[str]:
        """The lines that go on with a long comment or Directive."""
        more: list[str] = []
        last = line.text
        for each in self.lines[at : at + MAX_LINES]:
            ends = each.voice is not Voice.OWN or not each.text.strip() or self._is_a_command(each)
            if ends or not prose.may_be_wrapped(last):
                break
            more.append(last := each.text)
        return more

    def _comment_step(self, line: Line) -> Step:
        more = self._wrapped_on(line, self.at)
        self.at += len(more)
        if not any(each.about == line.about and verdicts.verdict_in(each.text) for each in self._judging_lines):
            raise Slip("A comment needs a verdict to go with it, like this:", f"accept P{line.about}: your comment")
        return Step([line._replace(text=" ".join([line.text, *more]))])

    @cached_property
    def _judging_lines(self) -> dict[Line, int]:
        """The sender's lines that may be verdicts or comments, each with its place."""
        own = takewhile(lambda each: each[1].voice not in (Voice.CUT, Voice.WALL), enumerate(self.lines))
        found = [(line, at) for at, line in own if line.voice is Voice.OWN and may_judge(line.text[:60])]
        return dict(found[: 2 * MAX_COMMANDS])

    def _comment_on(self, about: int | None) -> str:
        for line, at in self._judging_lines.items():
            if line.about == about and (comment := verdicts.comment_in(line.text)):
                return " ".join([comment, *map(str.strip, self._wrapped_on(line, at + 1))])
        return ""

    def _own_lines(self, start: int) -> Iterator[Line]:
        for line in self.lines[start:]:
            if line.voice in (Voice.CUT, Voice.WALL):
                return
            if line.voice in (Voice.OWN, Voice.VERBATIM):
                yield line

    def _ahead(self) -> Iterator[Line]:
        return islice(self._own_lines(self.at), MAX_LINES)

    def _order_in(self, text: str) -> Order | None:
        return order_in(self.game, self.speaker, text)

    def _is_a_command(self, line: Line) -> bool:
        return is_a_command(self.game, self.speaker, line.text)

    def _proposes(self, text: str) -> bool:
        order = "propose" in text.lower() and self._order_in(text)
        return bool(order and order.offer.command.name == "propose")

    def _opens_a_text(self, text: str) -> bool:
        if text not in self._openers:
            order = self._order_in(text)
            self._openers[text] = bool(order and takes_a_text(order.offer.command, order.args))
        return self._openers[text]

    def _may_open_a_text(self, text: str) -> bool:
        """Whether a garbled line begins like a command with a text, and has an `end` below that nothing else opens."""
        if not tidy(text[:40]).lower().startswith(Grammar.of(self.game).text_stems):
            return False
        for line in self._ahead():
            if texts.is_keyword(line.text, "end") or self._opens_a_text(line.text):
                return texts.is_keyword(line.text, "end")
        return False


def _with_its_please(text: str) -> str:
    """Tidying drops it, but it tells a request from advice."""
    return "please " * bool(re.match(r"(?i)\s*(?:please|pls)\b(?!,? (?:i|can|could)\b)", text)) + tidy(text)
