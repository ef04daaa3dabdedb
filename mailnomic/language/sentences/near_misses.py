"""A sentence that the grammar can't read, but in which the sender seems to be moving, is asked about and never run."""

import re
from collections.abc import Iterator

from mailnomic.engine.entities import Player
from mailnomic.language.lexicon import Lexeme
from mailnomic.language.sentences import arguments, cues
from mailnomic.language.sentences.context import Context, Meaning
from mailnomic.language.slots import nearest

_DOUBT = "It is not certain that this is a move."
_MAX_WORDS = 30
_SOMEONE_ELSE = re.compile(r"(?i)\b(?:would|could|should|you|he|she|they|who|anyone|someone|people|everyone)\b")
_NOT_A_DEED = re.compile(
    r"(?i)\b(?:was|were|had|did|been|yesterday|ago|want|wish|hope|think|thought|love|hate|why|how)\b|'ve|'d\b"
)
_AN_OFFER = re.compile(r"(?i)\b(?:here(?:'s| is| are)|from me|please|pls|plz|on me|have (?:an?|\d+|one|two|three))\b")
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
    is_talk = any(cue.search(sentence) for cue in (cues.REPORTED, cues.DENIAL, cues.LATER, cues.CONDITIONAL))
    if is_talk or sentence.endswith("?"):
        return None
    for verb, word, actor in _verbs(context, lexemes, sentence):
        meaning = arguments.fit(context, verb, sentence[word.end :].strip())
        if not _is_a_move(meaning) and len(lexemes) <= _MAX_WORDS and not _NOT_A_DEED.search(sentence):
            meaning = _from_its_nouns(context, verb, lexemes, actor)
        if meaning and _is_a_move(meaning):
            meaning.actor = actor
            return meaning.doubting(_DOUBT)
    return _offered(context, lexemes, sentence)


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


def _from_its_nouns(context: Context, verb: str, lexemes: list[Lexeme], actor: Player | None) -> Meaning | None:
    """Whatever stands between them, if there is no more than one of each sort."""
    found: dict[str, set[str]] = {}
    for piece in arguments.pieces_of(
        context, [each for each in lexemes if not actor or each.meanings.get("OWN") != actor]
    ):
        found.setdefault(piece.sort, set()).update([piece.text] * (piece.sort not in ("", "number")))
    nouns = {sort: texts.pop() for sort, texts in found.items() if len(texts) == 1}
    if any(len(texts) for texts in found.values()):
        return None
    orders = (order for order in _ORDERS if set(re.findall(r"{(\w+)}", order)) == set(nouns))
    fits = (arguments.fit(context, verb, order.format(**nouns)) for order in orders)
    return next((each for each in fits if each and not each.aside and _is_a_move(each)), None)


def _offered(context: Context, lexemes: list[Lexeme], sentence: str) -> Meaning | None:
    """With no verb, as in "Birch, here's the Florin that I owe you"."""
    is_a_gift = _AN_OFFER.search(sentence) and len(lexemes) <= _MAX_WORDS and not _NOT_A_DEED.search(sentence)
    has_a_verb = any(each.meanings.get("VERB", "have") not in ("have", "get") for each in lexemes)
    meaning = _from_its_nouns(context, "give", lexemes, None) if is_a_gift and not has_a_verb else None
    return meaning and meaning.doubting(_DOUBT)
