"""Reads one clause: who acts, how firmly, and which commands its verb and words amount to."""

import re

from mailnomic.engine.commands import Role
from mailnomic.engine.entities import Submission
from mailnomic.engine.kinds import Goods
from mailnomic.language.grammar import Grammar
from mailnomic.language.lexicon import Lexeme
from mailnomic.language.parsing import Node
from mailnomic.language.sentences import arguments, ballots, cues
from mailnomic.language.sentences.context import Context, Meaning, text_of
from mailnomic.language.sentences.phrasebook import Fitted, last_text
from mailnomic.language.slips import diagnose
from mailnomic.language.spotting import order_in
from mailnomic.language.tokens import Words

_VERB_FORMS = ("VERB", "VERBS", "VERBING", "VERBED")
_ENQUIRIES = ("status", "rule", "rules", "show", "proposals", "help", "settings", "docket")
NOT_NOW = "It is not certain that you meant to do this now."


def read(context: Context, lexemes: list[Lexeme], sentence: str, has_a_subject: bool) -> Meaning | None:
    """`has_a_subject` is true if an earlier clause of the sentence has said who acts."""
    found = []
    for clause in context.readings(lexemes, "clause"):
        body = clause.children[-1]
        assert isinstance(body, Node)
        if meaning := _read(context, body, sentence, has_a_subject):
            actor = clause.first("OWN")
            meaning.actor = actor.value if actor else context.own if clause.first("pronoun") else meaning.actor
            if len(both := clause.find("OWN")) > 1:
                meaning.moves = [m._replace(line=f"{each.value}: {m.line}") for each in both for m in meaning.moves]
            found += [meaning] if meaning.actor or not clause.first("pronoun") else []
    return min(
        found, key=lambda each: (not each.moves, bool(each.doubt), -len(each.moves), len(each.aside)), default=None
    )


def _read(context: Context, body: Node, sentence: str, has_a_subject: bool) -> Meaning | None:
    if body.name == "ballot":
        return None if sentence.endswith("?") else ballots.read(context, body, sentence)
    if body.name == "enquiry":
        return _enquiry(context, body, sentence)
    if body.name in ("over", "receiving"):
        return _decreed(context, body, sentence)
    if body.name == "ordering":
        count = body.first("NUMBER")
        return _ordered(context, f"{count.value if count else 'a'} {text_of(body, sentence)}", sentence)
    if body.name == "passive":
        return _passive(context, body, sentence)
    return None if body.name in ("offer", "labelled") else _active(context, body, sentence, has_a_subject)


def _verb(body: Node) -> str:
    return next((str(word.value) for form in _VERB_FORMS if (word := body.first(form))), "buy")


def _active(context: Context, body: Node, sentence: str, has_a_subject: bool) -> Meaning | None:
    verb, words = _verb(body), text_of(body.first("words"), sentence)
    words += f" with {tool.first('KIND').value}" if (tool := body.first("tool")) else ""
    mood = "present" if has_a_subject and body.name in ("imperative", "following") else body.name
    meaning = arguments.fit(context, verb, words) or (
        not words and context.topic and arguments.fit(context, verb, "it")
    )
    meaning = meaning or (has_a_subject and arguments.fit_from_the_last_named(context, verb, words))
    if not meaning:
        return _attempt(context, verb, words) if mood in ("present", "polite", "progressive") else None
    if meaning.moves[0].command.name.startswith("buy") and verb not in ("buy", "purchase", "order"):
        if re.match(r"(?i)(?:up )?(?:my|his|her|its|their|eir|our|your|\w+'s) ", words):
            return None  # "I grab my Hat" is no purchase
        meaning.doubting("It may not be a purchase." * bool(re.match(r"(?i)(?:up )?(?:the|that|this) ", words)))
    if price := body.first("price"):
        meaning.price = Goods(price.first("KIND").value, count.value if (count := price.first("NUMBER")) else 1)
    return _in_that_mood(context, meaning, mood, verb, sentence)


def _in_that_mood(context: Context, meaning: Meaning, mood: str, verb: str, sentence: str) -> Meaning | None:
    move, please = meaning.moves[0], bool(re.search(r"(?i)\b(?:please|pls|plz)\b", sentence))
    is_own_verb = move.line.lower().startswith(verb.lower())
    joins = move.command.name == "join"
    if (
        meaning.doubt
        and not move.args
        and not joins
        and not (is_own_verb and mood == "present" and "game" in meaning.aside)
    ):
        return None  # "I quit smoking"
    if re.match(r"(?i)(?:is|was|would|will|costs?|seems?|means?|makes?|does|can|sounds)\b", meaning.aside):
        return None  # "Buying a Hat is a waste"
    if joins and not (is_own_verb or re.search(r"(?i)\b(?:i|we|me|register\w*|sign\w*|enrol\w*)\b", sentence)):
        return None  # "Playing", "Play nicely"
    if mood == "following" or not (move.is_permitted or (mood == "present" and is_own_verb)):
        return None
    if mood == "asking" or sentence.endswith("?"):
        return (
            meaning
            if mood == "asking" and (please or joins)
            else meaning.doubting(NOT_NOW)
            if _orders(sentence)
            else None
        )
    if verb in ("have", "get") and mood in ("present", "progressive") and not sentence.lower().count("getting"):
        return meaning.doubting(NOT_NOW) if verb == "get" else None  # "I have a Hat"
    if mood == "imperative" and not (
        please or joins or context.follows_a_move or context.stands_alone or _judges(move)
    ):
        return meaning.doubting("It may be advice to someone else.")
    colloquial = joins or please or verb in ("take", "have") or _judges(move)  # "I'll take a Hat"
    return meaning.doubting(NOT_NOW) if mood in ("wanting", "future", "intending") and not colloquial else meaning


def _orders(sentence: str) -> bool:
    """ "Could I have a Hat?" asks for one, and "Can I buy a Hat?" only whether that is allowed."""
    return bool(
        re.search(r"(?i)\b(?:(?:could|may|can) (?:i|\w+) (?:have|get|order)|(?:could|can|would) you)\b", sentence)
    )


def _judges(move: Fitted) -> bool:
    return last_text(move.command) == "comment"


def _attempt(context: Context, verb: str, words: str) -> Meaning | None:
    """A move that doesn't fit is still answered, if it names something of the game's."""
    grammar, line = Grammar.of(context.game), Words(f"{verb} {words}")
    other = None if grammar.forms_for(line) else context.phrasebook.own_verb(verb)
    line = Words(f"{other} {words}") if other else line
    slip = diagnose(context.game, line) if grammar.forms_for(line) and not grammar.fits(context.game, line) else None
    nouns = {"PLAYER", "PERSON", "KIND", "SUBMISSION"}
    named = sum(bool(each.meanings.keys() & nouns) for each in context.lex(words)[:6])
    is_meant = named > bool(other) or (slip and slip.offer and not other)
    return Meaning(slip=slip) if slip and is_meant and not cues.DENIAL.search(words) else None


def _passive(context: Context, body: Node, sentence: str) -> Meaning | None:
    """A verdict is given so. Anything else that is said to be done may only be described, unless with "hereby"."""
    patient = (
        re.sub(r"\s*[,(].*", "", text_of(body.first("patient"), sentence), count=1) if body.first("patient") else "it"
    )
    patient = "it" if patient.lower() == "proposal" else patient
    if " and " in (whole := text_of(body.first("patient"), sentence)):
        patient = whole + " each" * (" are each " in sentence)
    meaning = arguments.fit(context, _verb(body), f"{patient} {text_of(body.first('words'), sentence)}")
    if meaning is None or not meaning.moves[0].is_permitted or sentence.endswith("?"):
        return None
    move, hereby = meaning.moves[0], "hereby" in sentence.lower()
    proposals = [each for made in meaning.moves for each in made.args.values() if isinstance(each, Submission)]
    if len(meaning.aside) > len(text_of(body.first("words"), sentence)) or any(
        p.status != "undecided" for p in proposals
    ):
        return None
    if proposals:
        is_theirs = _judges(move) or all(each.player.person == context.speaker.person for each in proposals)
        return meaning if is_theirs else None
    if (
        move.command.role is not Role.MODERATOR
        or not body.first("patient")
        or not re.search(r"(?i)\b(?:is|are)\b", sentence)
    ):
        return None
    is_a_deed = hereby or "goods" in move.args or move.command.name == "close day"
    return meaning if is_a_deed else meaning.doubting("It may only describe how things stand.")


def _decreed(context: Context, body: Node, sentence: str) -> Meaning | None:
    """From the moderator, "Birch gets 2 Hats" and "The Day is over" make it so."""
    words = text_of(body.first("words"), sentence)
    if body.name == "over":
        meaning = arguments.fit(context, "close", f"day {n.value if (n := body.first('NUMBER')) else ''} {words}")
    else:
        each = " each" * ("each" in sentence.lower().split())
        meaning = arguments.fit(context, "award", f"{text_of(body.first('patient'), sentence)}{each} {words}")
    if meaning is None or not meaning.moves[0].is_permitted or sentence.endswith("?"):
        return None
    says_why = meaning.aside.lower().lstrip(", ").startswith(("for ", "from the", "as a")) or bool(
        re.search(r"(?i)hereby|^by |\bfrom me\b", sentence)
    )
    return meaning if body.name == "over" or says_why else meaning.doubting("It may only describe how things stand.")


def _ordered(context: Context, words: str, sentence: str) -> Meaning | None:
    """As at a counter: "One Hat, please"."""
    meaning = (
        arguments.fit(context, "buy", words) if re.search(r"(?i)\b(?:please|pls|for me\b.*)\W*$", sentence) else None
    )
    return meaning if meaning and meaning.moves[0].is_permitted else None


def _enquiry(context: Context, body: Node, sentence: str) -> Meaning | None:
    asks = re.search(
        r"(?i)\b(?:please|pls|what'?s?|which|send|show|remind|tell|list|how'?s?|who|like|see|need|have|get|request)\b",
        sentence,
    )
    moves = []
    for topic in (each for each in body.children if isinstance(each, Node) and each.name in _ENQUIRIES):
        about = topic.first("PLAYER") or topic.first("RULE") or topic.first("SUBMISSION")
        line = f"{topic.name} {about.value}" if about else topic.name
        order = (
            order_in(context.game, context.speaker, line) if asks or (sentence.endswith("?") and not about) else None
        )
        moves += [Fitted(line, order.offer.command, order.args, True)] if order and order.offer.command.asks else []
    return Meaning(moves) if moves else None
