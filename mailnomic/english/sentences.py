"""Reads one sentence of a rule. It has a meaning only if every way to take its words comes to the same."""

import copy
import json
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from mailnomic.engine.game import Game
from mailnomic.english import lexing, printing, tree
from mailnomic.english.declaring import Declarations, checked_change, checked_setting
from mailnomic.english.laws import Laws
from mailnomic.english.moves import Moves
from mailnomic.english.phrases import PEOPLE
from mailnomic.english.scope import Earlier, Scope, Unreadable, child, nodes, settled, unreadable
from mailnomic.english.tree import OTHER, PLAYER, SELF, Tree, all_of, negation
from mailnomic.english.vocabulary import Noun, Vocabulary
from mailnomic.language.lexicon import Lexeme
from mailnomic.language.parsing import Node, NoReading, TooManyReadings

log = logging.getLogger("mailnomic.english")
MAX_WORDS = 60
_AFTERTHOUGHTS = ("exception", "no_ties", "all_tie", "otherwise")
_ABOUT_A_KIND = ("opens", "qualified", "never_negative", "changes_hands", "stays_put", "inert")
_STANDING = (*tree.DECLARATIONS, "ban", "limit", "cap")
_OPENS_A_FRAME = re.compile(r"(?i)\b(?:if|when|whenever|while|unless|once|only|at|on|before|after|until|then)\b")
NEW_TEXT = re.compile(
    r"(?is)\s*(?:(?:amend|change|replace"
    r"|reword) rule (?P<a>\d{1,9})(?: \([^()]*\))?,? (?:(?:so as )?to (?:read|say)|so that it reads|with)"
    r"|rule (?P<b>\d{1,9}) is (?:hereby )?(?:amended|changed) to read"
    r"|(?:add|append) (?:(?:the following|this)(?: sentence| paragraph| text| words"
    r"| clause)? )?(?:to|at) (?:the end of )?rule (?P<c>\d{1,9})"
    r"|amend rule (?P<d>\d{1,9}) by (?:adding|appending))(?:,? (?:as follows|the following(?: text"
    r"| sentence| paragraph| words)?|in full))?(?::\s*|\s+(?=[\"“]))(?P<text>\S.*)"
)


@dataclass
class Meaning:
    clauses: list[Tree]
    earlier: Earlier  # for the next sentence
    amends: list[Tree] | None = None  # the clauses of the sentence before, as this one leaves them


class NotRead(Exception):
    def __init__(self, reason: str, readings: Sequence[Meaning] = (), stopped_at: int | None = None) -> None:
        self.reason, self.readings, self.stopped_at = reason, readings, stopped_at


def read(vocabulary: Vocabulary, sentence: str, earlier: Earlier, before: list[Tree], may_invent: bool) -> Meaning:
    """`before` are the clauses of the last sentence. Raises NotRead."""
    try:
        return _read_one(vocabulary, sentence, earlier, before, may_invent)
    except NotRead as fault:
        joint = re.search(r"[,;] and |; |, but ", sentence) or re.search(
            r" and (?=[A-Z]|(?:an?|no|each|every|any|all) )", sentence
        )
        if fault.stopped_at is None or joint is None or _OPENS_A_FRAME.search(sentence[: joint.start()]):
            raise
        with suppress(NotRead):
            return _read_two(vocabulary, sentence[: joint.start()], sentence[joint.end() :], earlier, may_invent)
        raise


def _read_two(vocabulary: Vocabulary, first: str, second: str, earlier: Earlier, may_invent: bool) -> Meaning:
    """Two sentences with "and" between them, where the first has no condition that could reach to the second."""
    one = _read_one(vocabulary, first, earlier, [], may_invent)
    is_a_declaration = all(each[0] in tree.DECLARATIONS for each in one.clauses)
    if any(each[0] not in _STANDING for each in one.clauses) or (
        not is_a_declaration and re.search(r"(?i)\b(?:if|unless|while|they|that player)\b", second)
    ):
        raise NotRead("")
    other = _read_one(vocabulary.with_clauses(one.clauses), second, one.earlier, one.clauses, may_invent)
    return Meaning([*(other.amends or one.clauses), *other.clauses], other.earlier)


def _read_one(vocabulary: Vocabulary, sentence: str, earlier: Earlier, before: list[Tree], may_invent: bool) -> Meaning:
    try:
        if clause := _new_text(vocabulary.game, sentence) or _setting(vocabulary, sentence):
            return Meaning([clause], Earlier())
    except Unreadable as fault:
        raise NotRead(str(fault)) from None
    meanings, reasons = dict[str, Meaning](), list[str]()
    for parse in _parses(lexing.lex(vocabulary, sentence)):
        for choice in (0, 1):
            scope = Scope(vocabulary, sentence, earlier, choice, may_invent)
            try:
                meaning = _build(scope, nodes(parse)[0], before)
                printing.sentences(vocabulary, meaning.amends or meaning.clauses)
                meanings.setdefault(json.dumps([meaning.clauses, meaning.amends]), meaning)
            except Unreadable as fault:
                reasons += fault.args
            except (AttributeError, LookupError, TypeError, ValueError, AssertionError):
                # The grammar allows more than can be built. That must cost the sentence, and never the whole mail.
                log.exception("a reading of %r could not be built", sentence)
                raise NotRead("The server could not make sense of it.") from None
            if not scope.had_a_choice:
                break
    if len(meanings) > 1:
        raise NotRead("It can be read in more than one way.", list(meanings.values()))
    if not meanings:
        raise NotRead(reasons[0] if reasons else "Its words are known, but they don't fit together.")
    return meanings.popitem()[1]


def _parses(lexemes: list[Lexeme]) -> list[Node]:
    if len(lexemes) > MAX_WORDS:
        raise NotRead(f"It has more than {MAX_WORDS} words.")
    try:
        return lexing.PARSER.readings(lexemes, "sentence")
    except TooManyReadings:
        raise NotRead("It can be read in too many ways. Split it into shorter sentences.") from None
    except NoReading as stop:
        words = " ".join(each.text for each in lexemes[stop.at : stop.at + 4])
        raise NotRead(
            f'The server stopped at "{words}".' if words else "It ends too soon.", stopped_at=stop.at
        ) from None


def _new_text(game: Game, sentence: str) -> Tree | None:
    if found := NEW_TEXT.fullmatch(sentence):
        text = found["text"].strip()
        text = text.rstrip(".")[1:-1] if re.fullmatch(r'["“][^"“”]*["”]\.?', text) else text
        number = int(found["a"] or found["b"] or found["c"] or found["d"])
        return checked_change(game, ["amend" if found["a"] or found["b"] else "append", number, text])
    return None


def _setting(vocabulary: Vocabulary, sentence: str) -> Tree | None:
    for setting in vocabulary.game.rulebook.settings.values():
        known = {word for pattern in setting.says for word in re.findall(r"[a-z]+", pattern.partition(" => ")[0])}
        words = lexing.plain_words(vocabulary, sentence, known) if known else ""
        for pattern in setting.says:
            pattern, _, fixed = pattern.partition(" => ")
            if found := re.fullmatch(pattern.replace("#", r"(?P<n>\d+)"), words):
                value = fixed.format(*found.groups()) if fixed else found["n"]
                return checked_setting(vocabulary.game, setting.name, value)
    return None


def _build(scope: Scope, node: Node, before: list[Tree]) -> Meaning:
    if node.name in _ABOUT_A_KIND:
        return Meaning([], scope.earlier, Declarations(scope).qualify(node, copy.deepcopy(before)))
    if node.name == "short_of":
        return Meaning([], scope.earlier, _with_a_fallback(scope, node, copy.deepcopy(before)))
    if node.name == "too_poor":  # which is so already of any price
        return (
            Meaning([], scope.earlier, before)
            if any(each[:1] == ["pay"] for each in tree.within(before))
            else unreadable()
        )
    if node.name in _AFTERTHOUGHTS:
        amended = settled(_amended(scope, node, copy.deepcopy(before)))
        return Meaning([], scope.earlier, amended)
    builder = next(each for each in (Moves(scope), Laws(scope), Declarations(scope)) if hasattr(each, node.name))
    clauses = getattr(builder, node.name)(node)
    clauses = settled([*scope.declared, *clauses])
    return Meaning(clauses, _what_it_leaves(scope, clauses, getattr(builder, "implied", None)))


def _what_it_leaves(scope: Scope, clauses: list[Tree], implied: tuple[str, str] | None) -> Earlier:
    kinds = [Noun(each[1], "item") for each in clauses if each[0] == "price" or each[:3:2] == ["kind", "item"]]
    kind = (scope.vocabulary.kind(kinds[0].name) or kinds[0]) if kinds else scope.kind or scope.earlier.kind
    for sort, *terms in clauses:
        if sort == "move":
            return Earlier(["deed", terms[0]], True, kind, implied)
        if sort == "when" and terms[0] != scope.earlier.event:
            return Earlier(terms[0], False, kind)
    return (
        replace(scope.earlier, kind=kind) if not clauses or clauses[-1][0] in ("when", "limit") else Earlier(kind=kind)
    )


def _amended(scope: Scope, node: Node, before: list[Tree]) -> list[Tree]:
    """The last sentence's clauses, with the exception or the "otherwise" that this one adds."""
    extremes = [each for each in tree.within(before) if each[:1] in (["most"], ["fewest"])]
    if node.name in ("no_ties", "all_tie"):
        for each in extremes or unreadable():
            each[3] = node.name == "no_ties"
        return before
    laws, clause = Laws(scope), before[-1] if before else unreadable()
    place = {"when": 2, "ban": 2, "limit": 2, "as_soon_as": 1, "cap": 3, "verdict": 1, "instead": 4}.get(clause[0])
    if place is None or sum(each[0] not in tree.DECLARATIONS for each in before) > 1:
        raise Unreadable
    statements = clause[3] if clause[0] == "when" else []
    if clause[0] == "when" and clause[1] in (["dawn"], ["dusk"]) and len(statements) == 1 and statements[0][0] == "do":
        holder, at, who = statements[0], 2, SELF
    elif any(OTHER in each or each[:1] == ["each"] for each in tree.within(clause)):
        raise Unreadable("It is not clear which of the players it is about.")
    else:
        holder, at, who = clause, place, PLAYER
    with scope.about(who):
        if node.name == "exception":
            person = child(node, *PEOPLE)
            exempt = laws.phrases.fits(person, who) if person else laws.phrases.condition(nodes(nodes(node)[0])[0])
            holder[at] = all_of([holder[at], negation(exempt or unreadable())])
        elif who == SELF and holder[2] and not holder[4]:
            (other, *more) = laws.statements.effects(nodes(node)[0])
            holder[4] = other[3] if other[1] == SELF and not more and not other[2] else unreadable()
        else:
            raise Unreadable
    if scope.event or scope.people:
        raise Unreadable
    return before


def _with_a_fallback(scope: Scope, node: Node, before: list[Tree]) -> list[Tree]:
    """After "each player loses a Loaf": "If they have none, they lose 1 Florin instead." """
    named = child(node, "KIND")
    match before:
        case [
            *_,
            ["when", ["dawn" | "dusk"], _, [["do", ["each", who], None, [["lose", 1, kind]], []] as statement], _],
        ]:
            if who in (None, tree.has(SELF, kind)) and (not named or named.value.name == kind):
                with scope.about(SELF):
                    acts = [
                        act for each in nodes(child(node, "instead_deeds")) for act in Laws(scope).statements.acts(each)
                    ]
                statement[1:] = ["each", None], tree.has(SELF, kind), statement[3], acts
                return before
    raise Unreadable
