"""A sentence that the grammar can't read, but in which the sender seems to be moving, is asked about and never run."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from mailnomic.engine.acts import trial
from mailnomic.engine.entities import Player
from mailnomic.engine.errors import Refusal, Unclear
from mailnomic.engine.referee import perform
from mailnomic.engine.words import fold
from mailnomic.language.lexicon import Lexeme
from mailnomic.language.sentences import arguments, ballots, cues
from mailnomic.language.sentences.context import Context, Meaning
from mailnomic.language.sentences.phrasebook import Fitted, last_text
from mailnomic.language.slots import nearest
from mailnomic.language.spotting import order_in

_DOUBT = "It is not certain that this is a move."
_MAX_WORDS = 30
_SOMEONE_ELSE = re.compile(r"(?i)\b(?:would|could|should|you|he|she|they|who|anyone|someone|people|everyone)\b")
_NOT_A_DEED = re.compile(
    r"(?i)\b(?:was|were|had|did|been|yesterday|ago|want|wish|hope|think|thought|love|hate|why|how)\b|'ve|'d\b"
)
_A_REQUEST = re.compile(
    r"(?i)\b(?:please|pls|plz|kindly|(?:could|can|would|will) (?:you"
    r"|someone)|(?:could|can|may) (?:i|we) (?:have|get|see))\b"
)
_AN_OFFER = re.compile(
    r"(?i)\b(?:here(?:'s| is| are)|(?:from|on|for) me|please|pls|plz"
    r"|kindly|(?:can|may) have my)\b|^(?:\w+, )?have (?:an?|\d+|one|two|three)\b|->|→"
)
_A_STATE = re.compile(
    r"(?i)\b(?:am|is|are|has|have|owes?|owns?|needs?|wants?|likes?|thinks?|reckon|bet|see|know|miss|prefers?|agree|costs?|seems?"
    r"|looks?|deserves?|remember|thanks?|than|\w+ed)\b|'m\b"
)
_A_WISH_TO_JOIN = re.compile(
    r"(?i)\b(?:i|me|we)\b.*\b(?:join|play|take part|sign up|register|admission|admitted|enrol+|membership|a seat)\b"
    r"|\bjoins the game|\b(?:count|deal) me in\b|\bsign me up\b|\broom for (?:one more|another player|me)\b"
    r"|^(?:i'm|i am) in\W*$|^add me(?:,| please)"
)
_ENQUIRIES = {
    "status": r"scores?|standings|status|scoreboard|balances?",
    "rules": r"ruleset|(?:the|all|current) rules|full set",
    "proposals": r"(?:open|pending|current|undecided|of) proposals",
}
# The orders in which commands take a player, some goods and a proposal.
_ORDERS = (
    "{goods} to {player}",
    "{goods} from {player}",
    "{player} of {goods}",
    "{player} with {goods}",
    "{player} {goods}",
    "{player}",
    "{goods}",
    "{proposal}",
)


def read(context: Context, lexemes: list[Lexeme], sentence: str) -> Meaning | None:
    if meaning := _read(context, lexemes, sentence):
        return meaning
    # A last remark, as in "2 Hats to Ash, as agreed", may have words that would rule out a move.
    head, _, remark = sentence.rpartition(",")
    may_undo_it = any(cue.search(remark) for cue in (cues.REPORTED, cues.JOKING, cues.LATER, cues.CONDITIONAL))
    if len(head.split()) < 3 or may_undo_it or remark.endswith("?"):
        return None
    return _read(context, [each for each in lexemes if each.end <= len(head)], head)


def _read(context: Context, lexemes: list[Lexeme], sentence: str) -> Meaning | None:
    is_talk = any(cue.search(sentence) for cue in (cues.REPORTED, cues.DENIAL, cues.LATER, cues.CONDITIONAL))
    if (verdicts := _yes_or_no(context, sentence)) and not cues.CONDITIONAL.search(sentence):
        return verdicts
    if not cues.DENIAL.search(sentence) and (wish := _wish_to_join(context, sentence)):
        return wish
    if (
        re.search(r"(?i)\b(?:the day|day \d+) (?:is|has) (?:now |hereby )?(?:ended|over|closed)\W*$", sentence)
        and not is_talk
    ):
        move = context.phrasebook.fit(context.game, context.speaker, "close day")
        return Meaning([move], doubt=_DOUBT) if move and move.is_permitted else None
    if is_talk or (sentence.endswith("?") and not _A_REQUEST.search(sentence)):
        return None
    for verb, word, actor in _verbs(context, lexemes, sentence):
        meaning = arguments.fit(context, verb, sentence[word.end :].strip())
        if not _is_a_move(meaning) and len(lexemes) <= _MAX_WORDS and not _NOT_A_DEED.search(sentence):
            meaning = _from_its_nouns(context, verb, lexemes, actor)
        if meaning and _is_a_move(meaning):
            meaning.actor = actor
            return meaning.doubting(_DOUBT)
    return (
        _enquiry(context, sentence)
        or _verdict(context, lexemes, sentence)
        or _without_its_verb(context, lexemes, sentence)
        or _unread_vote(context, lexemes, sentence)
    )


def _unread_vote(context: Context, lexemes: list[Lexeme], sentence: str) -> Meaning | None:
    choices = {each.meanings["CHOICE"] for each in lexemes[:6] if "CHOICE" in each.meanings}
    is_cast = choices and re.match(r"(?i)i (?:hereby |now |also )?(?:vote|cast)\b", sentence)
    return ballots.which(context.open_questions, choices.pop()) if is_cast and len(choices) == 1 else None


def _is_a_move(meaning: Meaning | None) -> bool:
    return bool(meaning and meaning.moves[0].is_permitted and " " in meaning.moves[0].line.strip())


def _verbs(context: Context, lexemes: list[Lexeme], sentence: str) -> Iterator[tuple[str, Lexeme, Player | None]]:
    """Each that the sender could be doing, with its word and any player of theirs that does it."""
    for at, word in enumerate(lexemes[1:], 1):
        subject = next((w for w in lexemes[:at] if w.key in ("i", "me", "my", "please") or "OWN" in w.meanings), None)
        verb = word.meanings.get("VERB") or word.meanings.get("VERBS")
        if subject is lexemes[at - 1] and len(word.meanings) == 1 and len(word.key) > 3 and word.key[-2:] != "ed":
            verb = nearest(word.key, context.phrasebook.verbs, slips=1)
        is_a_noun = lexemes[at - 1].key in ("a", "the", "my", "that", "this", "'s", "your", "his", "her", "of")
        if (
            subject
            and verb
            and verb not in ("have", "get")
            and not (is_a_noun or _SOMEONE_ELSE.search(sentence[: word.start]))
        ):
            yield verb, word, subject.meanings.get("OWN")
    for at, (mark, doer) in enumerate(pairwise(lexemes)):  # "Birch gets a tip from Ash"
        deed = lexemes[at - 1].meanings.get("VERB") if at > 2 and mark.key == "from" else None
        if deed and (doer.key == "me" or "OWN" in doer.meanings) and lexemes[at - 3].key in ("gets", "receives"):
            yield deed, lexemes[at - 1], doer.meanings.get("OWN")


def _from_its_nouns(context: Context, verb: str, lexemes: list[Lexeme], actor: Player | None) -> Meaning | None:
    """Whatever stands between them, if there is no more than one of each sort."""
    found: dict[str, set[str]] = {}
    for piece in arguments.pieces_of(
        context, [each for each in lexemes if not actor or each.meanings.get("OWN") != actor]
    ):
        found.setdefault(piece.sort, set()).update([piece.text] * (piece.sort not in ("", "number")))
    if not found.get("player") and len(context.named) == 1 and found.get("goods") and verb != "buy":
        found["player"] = {context.named[0].name}  # "Happy birthday, Cedar! Have 3 Florins."
    nouns = {sort: texts.pop() for sort, texts in found.items() if len(texts) == 1}
    if any(len(texts) for texts in found.values()):
        return None
    orders = (order for order in _ORDERS if set(re.findall(r"{(\w+)}", order)) == set(nouns))
    fits = (arguments.fit(context, verb, order.format(**nouns)) for order in orders)
    return next((each for each in fits if each and not each.aside and _is_a_move(each)), None)


def _without_its_verb(context: Context, lexemes: list[Lexeme], sentence: str) -> Meaning | None:
    """With an unknown verb or none, the nouns may still fit a move that the sender could make now."""
    subject = next((each for each in lexemes[:4] if each.key in ("i", "we") or "OWN" in each.meanings), None)
    is_an_offer = _AN_OFFER.search(sentence)
    counts = any("NUMBER" in each.meanings for each in lexemes[: 1 + sentence.startswith("+")])
    is_a_deed = (subject or counts) and not (_A_STATE.search(sentence) or _SOMEONE_ELSE.search(sentence[:20]))
    if not (is_an_offer or is_a_deed) or len(lexemes) > _MAX_WORDS or _NOT_A_DEED.search(sentence):
        return None
    acts = subject and re.fullmatch(r"(?i)|(?:acting )?(?:as|on behalf of) ", sentence[: subject.start])
    actor = subject.meanings.get("OWN") if subject and acts else None
    givers = [own.meanings["OWN"] for mark, own in pairwise(lexemes) if mark.key == "from" and "OWN" in own.meanings]
    actor = actor or next(iter(givers), None)
    if _A_REQUEST.search(sentence) and (purchase := _for_ones_own(context, lexemes, sentence)):
        return purchase
    if counts and (award := _from_its_nouns(context, "award", lexemes, None)):
        return award.doubting(_DOUBT)
    said = {each.meanings.get(form) for each in lexemes for form in ("VERB", "VERBS")}
    found = [_from_its_nouns(context, verb, lexemes, actor) for verb in context.phrasebook.own_verbs]
    moves = [each for each in found if each and not each.moves[0].command.grave and _would_work(context, each, actor)]
    # Of several, the one whose words are there. Failing that the one declared last, which is the more particular.
    words = {each.key for each in lexemes} | said | ({"of"} if "'s" in sentence else set())
    words |= {"give"} if re.search(r"(?i)\bhave my\b|\bhere(?:'s| is| are)\b", sentence) else set()
    best = max(reversed(moves), key=lambda each: _shared(each, words), default=None)
    if best is None or (
        len(best.moves[0].args) < 2 and not (is_an_offer and best.moves[0].command.name.startswith("buy"))
    ):
        return None
    best.actor = actor
    return best.doubting(_DOUBT)


def _for_ones_own(context: Context, lexemes: list[Lexeme], sentence: str) -> Meaning | None:
    """One thing and one of the sender's players, as at a counter: "a Horse for Cedar, please"."""
    own, kinds = ({each.meanings[name] for each in lexemes if name in each.meanings} for name in ("PLAYER", "KIND"))
    name = re.search(r"\b(?:called|named) [A-Z]\w+", sentence)
    if len(own) != 1 or len(kinds) != 1 or (actor := own.pop()).person != context.speaker.person:
        return None
    meaning = arguments.fit(context, "buy", f"{kinds.pop().name} {name[0] if name else ''}")
    return replace(meaning, actor=actor).doubting(_DOUBT) if meaning and _is_a_move(meaning) else None


def _shared(meaning: Meaning, words: set[str | None]) -> tuple[bool, bool]:
    verb, *rest = meaning.moves[0].line.lower().split()
    return verb in words, not words.isdisjoint({"to", "of", "with"} & set(rest))


def _would_work(context: Context, meaning: Meaning, actor: Player | None) -> bool:
    game, speaker = context.game, context.speaker
    if order := order_in(game, speaker, meaning.moves[0].line):
        with trial(game, game.reader(speaker.person)), suppress(Refusal, Unclear):
            perform(game, order.offer, order.args, speaker, actor)
            return True
    return False


def _enquiry(context: Context, sentence: str) -> Meaning | None:
    wanted = [name for name, words in _ENQUIRIES.items() if re.search(rf"(?i)\b(?:{words})\b", sentence)]
    is_asked_for = re.search(
        r"(?i)\b(?:send|resend|show|copy|list|(?:i|we) (?:have|get|see)|, \w+ pl(?:ease|s))\b", sentence
    )
    orders = [order_in(context.game, context.speaker, name) for name in wanted if is_asked_for]
    moves = [Fitted(each.offer.command.name, each.offer.command, each.args, True) for each in orders if each]
    return Meaning(moves) if moves and _A_REQUEST.search(sentence) else None


def _yes_or_no(context: Context, sentence: str) -> Meaning | None:
    """From whoever gives verdicts: "Yes to P2, no to P3"."""
    answers = re.findall(
        r"(?i)\b(?:(yes|no) (?:to|on|for) (p\d{1,9})|(p\d{1,9})\W{1,3}(?:is a )?(yes|no)(?=\W*$|[,;.]))", sentence
    )
    lines = [f"{'accept' if (a or d).lower() == 'yes' else 'reject'} {b or c}" for a, b, c, d in answers]
    moves = [context.phrasebook.fit(context.game, context.speaker, line) for line in lines]
    permitted = [move for move in moves if move and move.is_permitted]
    return Meaning(permitted, doubt=_DOUBT) if permitted and not sentence.endswith("?") else None


def _wish_to_join(context: Context, sentence: str) -> Meaning | None:
    person = context.speaker.person
    wishes = _A_WISH_TO_JOIN.search(sentence)
    move = (
        context.phrasebook.fit(context.game, context.speaker, "join")
        if wishes and not (person and person.joined)
        else None
    )
    return Meaning([move], doubt="It seems that you would like to join.") if move else None


def _verdict(context: Context, lexemes: list[Lexeme], sentence: str) -> Meaning | None:
    """From whoever gives verdicts: one verb of judging in any form, and one proposal."""
    numbers = {each.meanings["SUBMISSION"] for each in lexemes if "SUBMISSION" in each.meanings}
    numbers |= {
        it.id for it in context.game.state.undecided["proposal"][:50] if f'"{fold(it.title)}"' in fold(sentence)
    }
    numbers = numbers or set(filter(None, [context.topic or context.proposal]))
    verbs = {each.meanings.get(form) for each in lexemes for form in ("VERB", "VERBS", "VERBING", "VERBED")} - {None}
    if not verbs - {"have", "get", "let"} and re.search(
        r"(?i)\b(?:so be it|(?:be|becomes?|is now) (?:law|a rule)|in it goes)\b", sentence
    ):
        verbs = {"accept"}
    if len(numbers) != 1 or _NOT_A_DEED.search(sentence) or _SOMEONE_ELSE.search(sentence.partition(",")[0]):
        return None
    fits = (context.phrasebook.fit(context.game, context.speaker, f"{verb} P{min(numbers)}") for verb in verbs)
    moves = {each.line: each for each in fits if each and each.is_permitted and last_text(each.command) == "comment"}
    is_open = all(each.args["proposal"].status == "undecided" for each in moves.values())
    return Meaning(list(moves.values()), doubt=_DOUBT) if len(moves) == 1 and is_open else None
