"""Fits the words after a verb to a command: pronouns are resolved, lists taken apart, and an aside left over."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from mailnomic.engine.commands import Role
from mailnomic.engine.entities import Submission
from mailnomic.engine.kinds import Goods
from mailnomic.engine.words import fold, shortened, singular
from mailnomic.language.lexicon import Lexeme
from mailnomic.language.sentences import cues
from mailnomic.language.sentences.context import Context, Meaning, has_a_cue
from mailnomic.language.sentences.phrasebook import Fitted, last_text
from mailnomic.language.tokens import unquoted

MAX_REPEATS = 5
_OWNERS = ("my", "his", "her", "its", "their", "eir", "our")
_DETERMINERS = ("a", "the", "another", "all", *_OWNERS)
_NAMING = re.compile(
    r"(?i)[,;.]? (?:and |whom |which |who )?(?:(?:i|he|she)(?:'ll| shall| will)? |(?:to|shall|will) be )?(?:hereby )?"
    r"(?:(?:name|call|christen|dub)(?:s|ing)?(?: (?:it|him|her|them))?|named|called|christened|dubbed"
    r"|(?:by|under|with) the name(?: of)?|(?:henceforth )?known as"
    r"|(?:answers?|answering|to answer) to(?: the name(?: of)?)?"
    r"|(?:its|his|her|whose) name (?:is|shall be|will be)) (?=\S)"
)
_PAUSE_BEFORE_NAMES = re.compile(r" ?[,:-] (?=(?:with|as) \W?[A-Z])")
_TWO_NAMES = re.compile(r"(?: ?\bas| ?[:-]|,? players) (?=[A-Z]\w+ and (?!I\b)[A-Z]\w+)")
_TIDYINGS = [
    (re.compile(pattern, re.I), instead)
    for pattern, instead in (
        (r"^(?:myself|me|himself|herself|itself|us) (?=an? |one |another |\d)", ""),
        (r" (?:\w+ly )?(?:over|on|upside|round|about) the (?:head|bonce|noggin|nose|skull)", ""),
        (r"\b(?:using\b|wielding\b|w/(?= )|w(?= (?:my|an?|the|his|her) ))", "with"),
        (r"\b(?:the (?:\w+ )?sum of|a total of|a (?:gift|payment|fine|prize|bonus) of|exactly) ", ""),
        (
            r"(?<=\w) (?:that )?(?:he|she|e|it|they|I) (?:has|have|owns?"
            r"|possess(?:es)?|is carrying)\b(?= *$|[,;]| and )",
            "",
        ),
        (r"^(?:over|back) (?!p ?\d|(?:my|his|her|that|this|proposal) )| (?:over|back)(?= to | \d| an? )", " "),
        (r" from me\b", ""),
        (r"\bunto\b", "to"),
        (r"\b(?:our|my) (?:\w+ )?(?:subject|servant) (?=(?-i:[A-Z]))", ""),
        (r"\bproposals (?=\d+,? (?:and )?\d)", ""),
        (r'(?<=\w), (?="[^"]+"$)', " named "),
        (r", (?=with (?:an?|my|his|her|the) \w+$|changing \")", " "),
        (r"\b(all )(?:of )?(?:his|her|their|the) (?:money|cash|savings)\b", r"\1"),
        (r"^(\w+),? (?:and )?tak(?:es?|ing) ", r"\1 of "),
        (r"\bgame \d+\b", "game"),
        (r"^(me(?: up| in)?) (?:to|into|for) (?:the |this |your )?game\b", r"\1"),
        (r'\bthe proposal (?:entitled|titled|called|named) (?=")', "proposal "),
        (r"\bthe (?:\w+ )?(?:unconscious|\w+ing|fallen|prone|\w+less|unfortunate|poor) (?=(?-i:[A-Z]))", ""),
        (r"\b(my \w+), ((?-i:[A-Z])\w+),(?= to )", r"\1 \2"),
        (r"\ba (?:couple|pair) of\b", "2"),
        (r"\b(?:every (?:last |single )?|everything\b(?: (?:he|she|e|it|they) (?:has|have|owns?))?)", "all "),
        (
            r"\b(?:poor|dear|good|old|little|young|(?:my|our) (?:\w+ )?(?:friend|rival|player)),? (?=(?-i:[A-Z])|old )",
            "",
        ),
        (
            r"\b(?:as an? |as the )(amend|replace|repeal)(?:ment)? (?:to|of|for)\b",
            lambda found: found[1].rstrip("e") + "ing",
        ),
        (r"(?:, )?\bwith (?:(?:my |the |two |2 )*players?|the names?),?(?: named| called|:)?", " with"),
        (r"\bas an? (?:new )?player\b|\s*\bplease(?=,? (?:and )?(?:call|nam))", ""),
        (r"^(\w+), (?=(?:all |\d+ )+\w)(?:all (?=\d))?", r"\1 of "),
        (r"(?:,? and (?:is to be |shall be |to be )?enforced?(?: it)?|, enforced)\b", " and enforce"),
        (r"\b(?:this|your) game\b", "the game"),
        (
            r"^(?:on )?(?:another|one more|(?:an? |my )(?:second|third|extra|additional)) (?:new )?player\b",
            "new player",
        ),
        (r"\bthe proposal (?:known as|entitled|titled|called|named) (?=\w)", "proposal "),
        (r',? (?:but|and) chang(?:e|ing) (?=")', " changing "),
    )
]


def fit(context: Context, verb: str, words: str) -> Meaning | None:
    words = _tidied(words)
    if context.phrasebook.own_verb(verb) == "join" or (verb, words[:3]) == ("add", "me "):
        words = _PAUSE_BEFORE_NAMES.sub(" ", re.sub(r"\bnamed\b", "as", words, count=1), count=1).strip()
        if (paired := _TWO_NAMES.sub(" with ", words, count=1)) != words and (pair := _fit(context, verb, paired)):
            return pair.doubting("These seem to be the names of your players.")
    lexemes = context.lex(words)
    if by_ones_own := _by_ones_own(context, verb, words, lexemes):
        return by_ones_own
    meaning = _fit(context, verb, words)
    if meaning and (named := _with_a_bare_name(context, verb, words, meaning.aside)):
        return named
    used = [each for each in lexemes if meaning and each.end <= len(words) - len(meaning.aside)]
    owner = next((own for own, mark in pairwise(used) if "OWN" in own.meanings and mark.key == "'s"), None)
    if meaning and owner and meaning.moves[0].command.role is Role.PLAYER:  # "Alder's Hat" is for Alder to use
        meaning.actor = meaning.actor or owner.meanings["OWN"]
    return meaning


def fit_from_the_last_named(context: Context, verb: str, words: str) -> Meaning | None:
    """In "Ash trips Birch and takes all his Hats", the second clause is about Birch too."""
    if len(context.named) != 1 or not re.search(r"(?i)\b(?:all|every\w*|his|her|their|eir|\d+)\b", words):
        return None
    meaning = fit(context, verb, f"{words} from {context.named[0].name}")
    return meaning if meaning and not meaning.aside and meaning.moves[0].is_permitted else None


def _by_ones_own(context: Context, verb: str, words: str, lexemes: list[Lexeme]) -> Meaning | None:
    """In "move a Hat from Cedar", "buy a Hat for Cedar" and "get Cedar a Hat", the sender's own Cedar is who acts."""
    for mark, own in pairwise([Lexeme("for", "", 0, 0), *lexemes]):
        if mark.key in ("from", "for", "with") and "OWN" in own.meanings and not words[own.end :].startswith("'"):
            rest = _fit(context, verb, _tidied(words[: mark.start] + words[own.end :].lstrip()))
            if rest is None or len(rest.aside) > len(words) - own.end:  # as in "to save him from Cedar"
                continue
            command = rest.moves[0].command
            if command.role is Role.PLAYER and command.name.startswith("buy") == (mark.key == "for"):
                is_a_bystander = mark.key == "with" and re.match(r" (?!now|please|pls|today)\w", words[own.end :])
                return None if is_a_bystander else replace(rest, actor=own.meanings["OWN"])
    return None


def _with_a_bare_name(context: Context, verb: str, words: str, aside: str) -> Meaning | None:
    """After "I buy a Horse", ", Dobbin" may name the Horse, or speak to someone."""
    name = re.fullmatch(r", ((?!I\b)[A-Z][a-z]+(?: [A-Z][a-z]+)*)", aside)
    if not name or context.game.state.named(name[1]) or cues.ASIDE.match(name[1]) or name[1].startswith("Your "):
        return None
    meaning = _fit(context, verb, f"{words.removesuffix(aside)} named {name[1]}")
    return meaning.doubting(f'"{name[1]}" may be a name.') if meaning and not meaning.aside else None


def _fit(context: Context, verb: str, words: str) -> Meaning | None:
    """The longest stretch of the words that fits, unless that would let a new name swallow an aside."""
    lexemes = context.lex(words := words.strip())
    for after in range(len(lexemes), -1, -1):
        core, aside = lexemes[:after], words[lexemes[after].start :] if after < len(lexemes) else ""
        meaning = (
            _fit_all(context, verb, core, words) if not core or core[-1].key not in (",", "-", ":", "and") else None
        )
        if meaning and not any(_swallows(move) for move in meaning.moves):
            meaning.aside = aside
            return _weigh_aside(context, meaning, lexemes[after:])
    return None


def _tidied(words: str) -> str:
    for pattern, instead in _TIDYINGS:
        words = pattern.sub(instead, words)
    return _NAMING.sub(" named ", f" {words.strip()}", count=1).strip()


def _swallows(move: Fitted) -> bool:
    """A name is in quotation marks, or is one word, or has capitals."""
    names = re.split(r",? and |, " if "players" in move.args else r"\0", move.new_name)
    return bool(move.new_name) and not all(map(is_a_name, names))


def is_a_name(text: str) -> bool:
    if unquoted(text) != text:
        return True
    words, small = text.split(), ("the", "of", "von", "van", "de", "la")
    is_titled = all(not word[0].islower() or word in small for word in words) and words[-1] not in small
    return (
        not re.search(r"[,;:(–—]| -|\bI\b", text)
        and (len(words) == 1 or is_titled)
        and text.lower() not in (*_DETERMINERS, *small, "well")
        and text[-1].isalnum()
    )


def _fit_all(context: Context, verb: str, core: list[Lexeme], words: str) -> Meaning | None:
    named = next((at for at, each in enumerate(core) if each.key == "named"), len(core))
    name = f" {words[core[named].start : core[-1].end]}" if core[named:] else ""
    as_typed = words[: core[-1].end] if core else ""
    for lines, doubt in ((([as_typed], "")), *_alternatives(context, pieces_of(context, core[:named]))):
        texts = [f"{verb} {line}" for line in lines]
        texts[-1:] = [last + name * (lines[-1] is not as_typed) for last in texts[-1:]]
        moves = [_command(context, verb, text) for text in texts]
        if moves and all(moves) and not (name and len(set(lines)) < len(lines)):
            return Meaning([move for move in moves if move], doubt=doubt)
    return None


def _command(context: Context, verb: str, text: str) -> Fitted | None:
    """A verb may also say what the deed is done with, as "hammer" does from someone who has a Hammer."""
    game, speaker = context.game, context.speaker
    tool = game.rulebook.kind(verb)
    has_it = tool and speaker.person and any(tool.held_by(player) for player in speaker.person.in_play)
    with_it = context.phrasebook.fit(game, speaker, f"{text} with {verb}") if has_it else None
    return with_it or context.phrasebook.fit(game, speaker, text)


class Piece(NamedTuple):
    text: str
    sort: str = ""  # "player", "proposal", "goods" or "number"


def pieces_of(context: Context, lexemes: list[Lexeme]) -> list[Piece]:
    """With each noun phrase as one piece, in the words that a command would take."""
    pieces: list[Piece] = []
    owners, at = list[Piece](), 0
    while at < len(lexemes):
        length, piece, owner = _goods(context, lexemes[at:]) or _reference(context, lexemes[at:])
        pieces.append(piece)
        owners += [Piece("from"), Piece(owner, "player")] if owner else []
        at += length
    return pieces + owners


def _goods(context: Context, lexemes: list[Lexeme]) -> tuple[int, Piece, str] | None:
    """`two of my shiny Hats`, `all of Birch's Hats`."""
    amount, owner = "", ""
    at = int(len(lexemes) > 2 and lexemes[0].key in _DETERMINERS and "NUMBER" in lexemes[1].meanings)
    if at and lexemes[0].key == "her" and len(context.named) == 1 and context.speaker.person == context.game.moderator:
        return None  # "I award her 4 Hats"
    if "NUMBER" in lexemes[at].meanings or lexemes[at].key in ("all", "every"):
        amount, at = str(lexemes[at].meanings.get("NUMBER", "all")), at + 1
        at += [each.key for each in lexemes[at : at + 1]] in (["of"], ["last"], ["single"])
        if context.kind and [each.key for each in lexemes[at : at + 1]] in (["them"], ["those"], ["these"], ["it"]):
            return at + 1, Piece(f"{amount} {context.kind}", "goods"), ""
    if len(lexemes) > at + 1 and "PLAYER" in lexemes[at].meanings and lexemes[at + 1].key == "'s":
        owner, at = lexemes[at].text * ("OWN" not in lexemes[at].meanings), at + 2
        if not amount and len(lexemes) > at + 1 and "NUMBER" in lexemes[at].meanings:
            amount, at = str(lexemes[at].meanings["NUMBER"]), at + 1
    elif len(lexemes) > at and lexemes[at].key in _DETERMINERS:
        at += 1
    for end, each in enumerate(lexemes[at : at + (4 if at else 1)], at):
        if kind := each.meanings.get("KIND"):
            noun = each.text if not amount else kind.name
            return end + 1, Piece(f"{amount} {noun}".strip(), "goods"), owner
        if not _is_an_adjective(each):
            break
    money = context.game.ruleset.currency
    if amount == "all" and money and len(lexemes) == 1:
        return 1, Piece(f"all {money}", "goods"), ""
    return None


def _is_an_adjective(word: Lexeme) -> bool:
    nouns = word.meanings.keys() & {"PLAYER", "PERSON", "NUMBER", "SUBMISSION", "THING"}
    small = word.key in (
        "to",
        "of",
        "from",
        "for",
        "and",
        "with",
        "on",
        "few",
        "lot",
        "zillion",
        "negative",
        *_DETERMINERS,
    )
    return word.key[0].isalpha() and not (nouns or small or has_a_cue(word.key) or cues.REPEATED.search(word.key))


def _reference(context: Context, lexemes: list[Lexeme]) -> tuple[int, Piece, str]:
    first = lexemes[0]
    if found := proposal_at(context, lexemes):
        return found[0], Piece(f"P{found[1]}", "proposal"), ""
    if first.key in ("him", "her", "em", "them") and len(context.named) == 1:
        return 1, Piece(context.named[0].name, "player"), ""
    if first.key == "it" and context.kind and context.kind.thing:
        return 1, Piece(context.kind.name, "goods"), ""
    if "NUMBER" in first.meanings:
        return 1, Piece(str(first.meanings["NUMBER"]), "number"), ""
    return 1, Piece(first.text, "player" if "PLAYER" in first.meanings else ""), ""


def proposal_at(context: Context, lexemes: list[Lexeme]) -> tuple[int, int] | None:
    """How many of these words mean one proposal, and its number: `P7`, `this one`, `my Hats proposal`."""
    undecided = context.game.state.undecided["proposal"][:50]
    for length in range(min(len(lexemes), 9), 0, -1):
        said = " ".join(fold(each.meanings.get("QUOTED", each.key)) for each in lexemes[:length])
        found = re.fullmatch(
            r"(?:(my|his|her|the|this|that|it|.+ 's)(?: |$))?(?:proposal (?:, |about "
            r"|called |named |titled |entitled )?(?=.))?(.*?) ?(proposal|rule|one|idea)?",
            said,
        )
        assert found
        owner, title = found[1] or "", found[2]
        if length == 1 and "SUBMISSION" in lexemes[0].meanings:
            return 1, lexemes[0].meanings["SUBMISSION"]
        meant = context.topic or context.proposal
        if not title and meant and (owner in ("this", "it") or (owner in ("the", "that") and found[3])):
            return length, meant
        is_bare = owner.endswith("'s") and length == len(lexemes)  # "Birch's is rejected"
        fitting = [it for it in undecided if _is_described(context, it, owner, title)]
        if len(fitting) == 1 and (
            title or is_bare or (found[3] in ("proposal", "rule") and owner not in ("", "that", "it"))
        ):
            return length, fitting[0].id
    return None


def _is_described(context: Context, it: Submission, owner: str, title: str) -> bool:
    if owner in ("my", "his", "her") and it.player.person != context.speaker.person:
        return False
    if owner.endswith("'s") and owner[:-3] not in (fold(it.player.name), fold(it.player.person.name)):
        return False
    return not title or singular(title) == singular(fold(it.title)) or title == f"p{it.id}"


def _alternatives(context: Context, pieces: list[Piece]) -> Iterator[tuple[list[str], str]]:
    """Each way to take the pieces as one or more commands' arguments, with any doubt about it."""
    each = any(piece.text.lower() in ("each", "apiece", "both") for piece in pieces)
    pieces = [piece for piece in pieces if piece.text.lower() not in ("each", "apiece", "both")]
    yield from [] if each else [([_joined(pieces)], "")]
    for start, end in _lists(pieces):
        shared = pieces[start].sort == "player" and not each and any(piece.sort == "goods" for piece in pieces)
        items = [piece for piece in pieces[start:end] if piece.sort]
        lines = [_joined([*pieces[:start], item, *pieces[end:]]) for item in items]
        yield lines, "It may mean that much for each, or that much in all." * shared
    groups = [list(run) for is_and, run in groupby(pieces, _is_a_joint) if not is_and]
    kind = next((piece.text.partition(" ")[2] or piece.text for piece in pieces if piece.sort == "goods"), context.kind)
    if all(any(piece.sort not in ("number", "") for piece in group) for group in groups) and (len(groups) > 1 or kind):
        yield (
            [_joined([p._replace(text=f"{p.text} {kind}") if p.sort == "number" else p for p in g]) for g in groups],
            "",
        )
    count, _, noun = pieces[0].text.partition(" ") if len(pieces) == 1 else ("", "", "")
    if count.isdecimal() and 0 < int(count) <= MAX_REPEATS and noun:
        yield [noun] * int(count), ""


def _is_a_joint(piece: Piece) -> bool:
    return piece.text.lower() in ("and", ",", "&", "plus")


def _joined(pieces: list[Piece]) -> str:
    return " ".join(piece.text for piece in pieces)


def _lists(pieces: list[Piece]) -> Iterator[tuple[int, int]]:
    letters = "".join(
        "," if _is_a_joint(p) else {"player": "a", "goods": "g", "": "."}.get(p.sort, "n") for p in pieces
    )
    return (found.span() for found in re.finditer(r"([agn])(?:,+\1)+", letters))


def _weigh_aside(context: Context, meaning: Meaning, aside: list[Lexeme]) -> Meaning:
    """Words that are left over must be a reason or a flourish, and no part of the move."""
    text = meaning.aside
    if not aside or last_text(meaning.moves[-1].command) == "comment":
        return meaning
    if len(aside) > 1 and aside[0].key == "as" and "OWN" in aside[1].meanings and "'s" not in text:
        meaning.actor = aside[1].meanings["OWN"]
    for at, (number, kind) in enumerate(pairwise(aside)):
        if "KIND" in kind.meanings and "NUMBER" in number.meanings:
            is_a_reason = any(
                each.key in ("the", "that", "those", "who", "since", "because", "as") for each in aside[:at]
            )
            meaning.price = None if is_a_reason else Goods(kind.meanings["KIND"], number.meanings["NUMBER"])
    words = [each for each in aside if each.key not in (",", "-", "a", "the", "my", "and")]
    nouns = [each.meanings.keys() & {"PLAYER", "KIND", "SUBMISSION", "RULE", "THING"} for each in words[:2]]
    goes_on = (len(words) == 1 and nouns[0]) or (
        len(nouns) > 1 and nouns[1] and words[0].key in ("to", "from", "with", "on")
    )
    is_unmarked = not (cues.ASIDE.match(text) or not re.match(r"[\w@/]", text)) or " named " in f" {text}"
    is_unmarked |= any("QUOTED" in each.meanings for each in aside) and meaning.moves[-1].command.name.startswith("buy")
    is_unmarked |= meaning.moves[-1].command.name == "join" and bool(
        re.search(r"\b(?:as|with|and) \W?(?!I\b)[A-Z]", text)
    )
    if (
        is_unmarked
        or cues.REPEATED.search(text)
        or (goes_on and "'s" not in text)
        or (words[:1] and "NUMBER" in words[0].meanings and aside[0].key == "and")
    ):
        return meaning.doubting(f'The words "{shortened(text, 60)}" are no part of this command.')
    return meaning
