"""Turns a paragraph of prose into steps, sentence by sentence, and keeps what is left as chat."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from mailnomic.engine.commands import Body, Role
from mailnomic.engine.entities import Player
from mailnomic.engine.words import STRAIGHT_QUOTES, shortened
from mailnomic.language import prose, texts
from mailnomic.language.message import Line, Voice
from mailnomic.language.orders import Order, understand
from mailnomic.language.posting import own_names
from mailnomic.language.sentences import cues, sentence, submitting
from mailnomic.language.sentences.context import Context, Meaning
from mailnomic.language.sentences.phrasebook import Fitted, last_text
from mailnomic.language.slips import Slip, asking
from mailnomic.language.spotting import order_in
from mailnomic.language.steps import Step

_A_NAME_FOLLOWS = re.compile(
    r"(?i)(?:(?:i|we)(?:['’]ll| will| shall| hereby)? |please |let['’]s )?(?:name|call|christen) (?:it|him|her)\b"
    r"(?! (?:an?|even|quits)\b)"
    r"|(?:its|his|her) name (?:is|shall be|will be)|(?:it|he|she"
    r"|the \w+)(?:['’]s| is| shall be| will be) (?:called|named)"
)
_MAY_BE_A_NAME = re.compile(r"\b(?:[Cc]all(?:ed|ing)?|[Nn]am(?:e[ds]?|ing)|players?|christen\w*)\b.*\s\W?(?!I\b)[A-Z]")
_AND_A_TEXT = re.compile(
    r"(?i)^(I \w[^:]{0,200}?),? (?:and|then) (?:then |instead )?(?:I )?(?=(?:hereby )?(?:propose|submit)\b)"
)
_ANSWER = re.compile(
    r"(?i)(?:(?P<plainly>(?:in |my )?(?:answer(?:ing)?|reply|response|ruling)(?: to"
    r"| on)?|i answer)|on|re|regarding) (?:\w+['’]s |the |your )?"
    r"(?:point(?: of order)?(?: (?=\d))?"
    r"|p(?=\d))(?P<number>\d{1,9})?(?: is)?[:,] (?P<rules>I (?:rule|find|hold|answer) that "
    r"|my (?:ruling|answer) is(?: that|:) )?"
)
_PLAYERS_FOLLOW = re.compile(
    r"(?i)(?:please |i(?:['’]ll| will| shall)? )?(?:(?:call|name) my (?:two )?players"
    r"|(?:i(?:['’]d| would) like |i want )?my (?:two )?players(?:['’] names)?"
    r" (?:are|will be|shall be|can be|should be|to be)"
    r"(?: called| named)?):? (.+?)\W*$"
)


class Source(Protocol):
    """The mail that the paragraph stands in."""

    chat: list[str]
    remarks: list[str]
    actor: Player | None

    def later_words(self) -> str: ...

    def own_lines_below(self) -> list[str]: ...

    def skip(self, count: int) -> None: ...

    def has_the_command(self, move: Fitted) -> bool: ...


class Paragraph:
    def __init__(self, context: Context, source: Source, text: str, doubt: str, earlier: str) -> None:
        """`doubt` is about the whole of it, as from a heading. `earlier` is the chat just above."""
        self.context, self.source, self.doubt, self.earlier = context, source, doubt, earlier
        self.sentences = [
            part
            for each in _with_names_joined(prose.sentences(submitting.EXCLAIMED.sub(r"\1: ", text)))
            for part in _AND_A_TEXT.sub(r"\1.\nI ", each).split("\n")
        ]
        context.said, context.stands_alone = text, len(self.sentences) == 1

    def has_a_move(self) -> bool:
        context = replace(self.context)
        context.proposal = self.context.proposal = None
        found = False
        for each in self.sentences:
            if found := bool(
                self._point_in(each) or submitting.opening_in(context, each) or sentence.read(context, each)
            ):
                break
            context.remember_proposals(each)
        self.context.words_left, self.context.named = context.words_left, self.context.named if found else context.named
        return found

    def steps(self) -> Iterator[Step]:
        """Each sentence is read only when its turn comes, as the one before may have changed the game."""
        chat: list[str] = []
        while self.sentences:
            said = self.sentences.pop(0)
            steps = (
                self._answer_steps(said)
                or self._text_steps(said)
                or self._move_steps(said, " ".join([self.earlier, *chat]))
            )
            self.context.follows_a_move = bool(steps)
            self.context.remember_proposals(said)
            chat += [said] * (steps is None)
            yield from steps or ()
        self.source.chat += [" ".join(chat)] * bool(chat)

    def _move_steps(self, said: str, earlier: str) -> list[Step] | None:
        meaning = sentence.read(self.context, said)
        if meaning is None:
            return None
        if meaning.remark:
            self.source.remarks.append(f'Nothing was done about "{shortened(said, 100)}" {meaning.remark}')
        meaning.moves = [move for move in meaning.moves if not self.source.has_the_command(move)]
        slips = [Step([Line(said)], slip=meaning.slip, said=said)] if meaning.slip else []
        if not meaning.moves:
            return slips
        lines = self._lines(meaning)
        if not all(move.command.asks for move in meaning.moves):
            meaning.doubting(self.doubt or self._doubt_from_around(earlier) or self._unread_name(meaning))
        if meaning.doubt:
            return [Step([Line(said)], slip=asking(f"{meaning.doubt} Did you mean this?", lines), said=said), *slips]
        return [*(self._step([line], said) for line in lines), *slips]

    def _doubt_from_around(self, earlier: str) -> str:
        if found := cues.SUPPOSING.search(earlier) or cues.PLANNING.search(earlier[-120:]):
            return f'It follows the word "{found[0]}", so it may be only a plan or an example.'
        if found := cues.RETRACTION.search(
            " ".join([*self.sentences, self.source.later_words()]).translate(STRAIGHT_QUOTES)
        ):
            return f'You go on to say "{found[0]}", so it may not be meant.'
        return ""

    def _unread_name(self, meaning: Meaning) -> str:
        takes_one = "<name" in "".join(meaning.moves[-1].command.patterns)
        if takes_one and self.sentences and _MAY_BE_A_NAME.search(self.sentences[0]):
            is_a_move = sentence.read(replace(self.context), self.sentences[0])
            return "" if is_a_move else "The next sentence may give a name, which could not be read."
        return ""

    def _lines(self, meaning: Meaning) -> list[Line]:
        actor, last = meaning.actor or self.source.actor, meaning.moves[-1]
        ending = {"reason": meaning.aside.lstrip(",;:-–— ")}.get(last_text(last.command), "")
        if last_text(last.command) == "comment":
            ending = self._comment(meaning)
        lines = []
        for move in meaning.moves:
            takes_one = move.command.role is Role.PLAYER and not re.match(r"[^:]{1,40}: \S", move.line)
            words = f"{actor}: {move.line}" if actor and takes_one else move.line
            lines.append(Line(f"{words}: {ending}" if ending and move is last and ":" not in move.line else words))
        return lines

    def _comment(self, meaning: Meaning) -> str:
        """What follows a verdict, up to the next move."""
        words = [meaning.aside.lstrip(",;:-–— ")]
        if cues.CHANGE.search(words[0]) or re.match(r"(?i)(?:by|as)\b(?! (?:is|written|it))|\w+s\b", meaning.aside):
            meaning.doubting(
                "A condition or a change can't be read, so the verdict would be on the words as they stand."
            )
        while self.sentences and not sentence.read(replace(self.context), self.sentences[0]):
            words.append(self.sentences.pop(0))
            if cues.A_DECISION.search(words[-1]):
                meaning.doubting("The words after it may be another decision, which could not be read.")
            if meaning.moves[-1].command.name == "accept" and _asks_for_a_change(words[-1]):
                meaning.doubting("A change can't be read, so the verdict would be on the words as they stand.")
        if words[0] and len(words) > 1:
            words[0] += "."
        return " ".join(filter(None, words))

    def _step(self, source: list[Line], said: str) -> Step:
        try:
            order = understand(self.context.game, self.context.speaker, source[0].text)
        except Slip as slip:
            return Step(source, slip=slip, said=said)
        if not isinstance(order, Order):
            return Step(source, slip=Slip("It could not be made into a command."), said=said)
        return Step(source, order, said=said)

    def _point_in(self, said: str) -> int | None:
        """The Point of Order that this sentence begins to answer."""
        found, game = _ANSWER.match(said), self.context.game
        waiting = [point.id for point in game.state.undecided["point"]] if found else []
        if not (found and waiting and (self._is_its_judge(waiting) or found["plainly"] or found["rules"])):
            return None
        number = int(found["number"]) if found["number"] else waiting[0] if len(waiting) == 1 else None
        return number if number in waiting else None

    def _is_its_judge(self, waiting: list[int]) -> bool:
        state, person = self.context.game.state, self.context.speaker.person
        judges = (state.players.get(state.submissions[number].judge_id or 0) for number in waiting)
        return any((judge.person if judge else self.context.game.moderator) == person for judge in judges)

    def _answer_steps(self, said: str) -> list[Step] | None:
        found, number = _ANSWER.match(said), self._point_in(said)
        if not (found and number):
            return None
        line, self.sentences = Line(f"answer {number}: {' '.join([said[found.end() :], *self.sentences])}"), []
        if found["plainly"] or found["rules"]:
            return [self._step([line], said)]
        return [Step([line], slip=asking("Is this your answer to it?", [line]), said=said)]

    def _text_steps(self, said: str) -> list[Step] | None:
        opening = submitting.opening_in(self.context, said)
        if opening is None:
            return None
        opening = opening._replace(rest=" ".join([opening.rest, *self.sentences]).strip())
        game, speaker = self.context.game, self.context.speaker
        below = self.source.own_lines_below()
        taken = submitting.take(opening, below, own_names(speaker), lambda line: bool(order_in(game, speaker, line)))
        first = order_in(game, speaker, next(filter(None, taken.lines), "")) if below else None
        if not any(taken.lines) or (first and first.offer.command.body is not Body.NONE):
            return None  # it only announces what comes below
        opening = opening._replace(doubt=opening.doubt or "Its text begins with a command." * bool(first))
        self.sentences = prose.sentences(taken.left_over)
        self.source.skip(taken.used)
        if (
            not taken.title
            and opening.command.name == "propose"
            and re.fullmatch(r"[^.@\n]{1,59}\.", "\n".join(taken.lines))
        ):
            taken = taken._replace(title=taken.lines[0][:-1])
        actor = opening.actor or self._author_in(below[: taken.used]) or self.source.actor
        line = (
            f"{actor}: " * bool(actor and opening.command.role is Role.PLAYER)
            + f"{opening.command.name}: {taken.title}"
        )
        source = [Line(line.rstrip(": ")), *(Line(each, Voice.VERBATIM) for each in taken.lines), Line("end")]
        if (
            doubt := self.doubt
            or opening.doubt
            or ("It may be only a draft." * bool(cues.SUPPOSING.search(self.earlier)))
        ):
            return [Step(source, slip=asking(f"{doubt} Did you mean this?", source), said=said)]
        return [self._with_its_text(self._step(source, said), taken.lines)]

    def _author_in(self, lines: list[str]) -> Player | None:
        """The sender's player that a header such as "Author: Alder" names."""
        headers = filter(None, (re.fullmatch(r"(?i)(?:author|by) ?: ?(.+)", line.strip()) for line in lines[:8]))
        named = (self.context.game.state.named(each[1]) for each in headers)
        return next((p for p in named if isinstance(p, Player) and p.person == self.context.speaker.person), None)

    def _with_its_text(self, step: Step, lines: list[str]) -> Step:
        try:
            text = texts.joined(lines)
        except Slip as slip:
            return Step(step.source[:1], slip=slip, said=step.said)
        if step.order and step.order.offer.command.body is Body.LAW:
            step.order.args["text"], step.order.args["effects"] = texts.split_effects(text)
        elif step.order:
            step.order.args["text"] = text
        return step


def _asks_for_a_change(said: str) -> bool:
    return bool(
        cues.CHANGE.match(said) or re.search(r"(?i)\b(?:make it|chang\w+|instead of|on condition|provided)\b", said)
    )


def _with_names_joined(sentences: list[str]) -> list[str]:
    """In "I buy a Horse. I name it Dobbin.", the second sentence is part of the first."""
    joined: list[str] = []
    for each in sentences:
        players = _PLAYERS_FOLLOW.match(each)
        if joined and (players or _A_NAME_FOLLOWS.match(each)):
            ending = f"with {players[1]}" if players else "named" + each[_A_NAME_FOLLOWS.match(each).end() :]  # type: ignore[union-attr]
            please = ", please." if re.search(r"(?i)please[.!?]*$", joined[-1]) and not players else ""
            ending = ending.rstrip(".!") + please if please else ending
            joined[-1] = re.sub(r"(?i)(?:,? please)?[.!?]*$", "", joined[-1]) + f" {ending}"
        else:
            joined.append(each)
    return joined
