"""What a sentence is read against: the game, the sender, and what the mail has said so far."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mailnomic.engine.commands import Role, Speaker
from mailnomic.engine.entities import Player
from mailnomic.engine.game import Game
from mailnomic.engine.kinds import Goods, Kind
from mailnomic.engine.words import fold
from mailnomic.language import lexicon
from mailnomic.language.lexicon import Lexeme
from mailnomic.language.parsing import Node, NoReading, Parser, TooManyReadings
from mailnomic.language.sentences import cues
from mailnomic.language.sentences.phrasebook import Fitted, Phrasebook
from mailnomic.language.slips import Slip

MAX_WORDS = 80  # in a sentence. A longer one is chat
WORDS_PER_MAIL = 4000  # that are given to the parser
_PARSER = Parser(Path(__file__).with_name("moves.lark"), "clause", "condition")
_CHOICES = {
    "for": ("for", "yes", "aye", "yea", "yay", "in favour", "in favor", "in favour of", "in favor of", "yep"),
    "against": ("against", "no", "nay", "opposed", "nope"),
    "abstain": ("abstain", "abstains", "present", "abstention", "abstaining"),
}
SAME_CHOICE = {word: words for words in _CHOICES.values() for word in words}


@dataclass
class Meaning:
    """What a sentence comes to. With a `doubt`, its commands are only asked about."""

    moves: list[Fitted] = field(default_factory=list)
    actor: Player | None = None
    doubt: str = ""
    slip: Slip | None = None  # it was an attempt, but is no command
    remark: str = ""  # why nothing is done, though it was understood
    aside: str = ""  # its last words, which are no part of a command
    price: Goods | None = None  # what it says that the move costs or earns

    def doubting(self, doubt: str) -> "Meaning":
        self.doubt = self.doubt or doubt
        return self


@dataclass
class Context:
    game: Game
    speaker: Speaker
    topic: int | None = None  # the submission that "it" means
    named: list[Player] = field(default_factory=list)  # the other players in the last clause that named any
    own: Player | None = None  # the sender's player that was last named
    kind: Kind | None = None  # what was last counted
    proposal: int | None = None  # the only one that the sentence before named
    question: str = ""  # the vote whose number stands just above
    said: str = ""  # the paragraph
    above: str = ""  # the few lines before it, quoted or not
    follows_a_move: bool = False
    stands_alone: bool = True  # the sentence is all of its paragraph
    words_left: int = WORDS_PER_MAIL

    @property
    def phrasebook(self) -> Phrasebook:
        return Phrasebook.of(self.game)

    @property
    def open_questions(self) -> dict[str, tuple[str, list[str]]]:
        """By the name that `vote` knows each by."""
        asks = (command.open_questions for command in self.phrasebook.ballots)
        return {name: each for ask in asks if ask for name, each in ask(self.game).items()}

    @property
    def _offices(self) -> dict[str, Role]:
        titles = {fold(each.title): role for role, each in self.game.ruleset.offices.items()}
        return titles | (
            dict.fromkeys(("empress", "throne", "crown"), titles["emperor"]) if "emperor" in titles else {}
        )

    def remember(self, values: Iterable[object]) -> None:
        """What a clause or a command has named, for the pronouns that follow it."""
        values = list(values)
        players = [each for each in values if isinstance(each, Player)]
        self.named = list(dict.fromkeys(each for each in players if each.person != self.speaker.person)) or self.named
        self.own = next((each for each in players if each.person == self.speaker.person), self.own)
        kinds = (each.kind if isinstance(each, Goods) else each for each in values)
        self.kind = next((each for each in kinds if isinstance(each, Kind)), self.kind)

    def remember_proposals(self, sentence: str) -> None:
        said, undecided = fold(sentence), self.game.state.undecided["proposal"][:50]
        named = [it.id for it in undecided if re.search(rf"\b(?:p{it.id}|{re.escape(fold(it.title))})\b", said)]
        self.proposal = named[0] if len(named) == 1 else None

    def lex(self, text: str) -> list[Lexeme]:
        choices = {fold(choice) for _, each in self.open_questions.values() for choice in each}
        choices |= set(SAME_CHOICE) if choices else set()

        def look_up(key: str) -> dict[str, Any]:
            meanings = lexicon.nouns(self.game, key) | self.phrasebook.meanings(key)
            if "PLAYER" in meanings and meanings["PLAYER"].person == self.speaker.person:
                meanings["OWN"] = meanings["PLAYER"]
            if (role := self._offices.get(key)) and self.game.holder_of(role) == self.speaker.person:
                meanings["OWN_OFFICE"] = role
            if key.endswith("ly") and " " not in key and not (meanings or has_a_cue(key)):
                meanings["ADVERB"] = key
            return meanings | ({"CHOICE": key} if key in choices else {})

        lexemes = lexicon.lex(text, look_up)
        for each in lexemes:
            each.meanings["WORD"] = each.text
        return lexemes

    def readings(self, lexemes: list[Lexeme], start: str) -> list[Node]:
        self.words_left -= len(lexemes)
        try:
            return _PARSER.readings(lexemes, start) if lexemes and self.words_left >= 0 else []
        except (NoReading, TooManyReadings):
            return []


def has_a_cue(text: str) -> bool:
    every = (cues.REPORTED, cues.CONDITIONAL, cues.LATER, cues.JOKING, cues.DENIAL)
    return any(each.search(text) for each in every)


def text_of(node: Node | None, sentence: str) -> str:
    """As it was written."""
    words = node.find("WORD") if node else []
    return sentence[words[0].lexeme.start : words[-1].lexeme.end] if words else ""
