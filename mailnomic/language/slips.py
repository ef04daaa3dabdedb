"""Says why a line is no command, and what was probably meant. Nothing here is ever acted on."""

import re
from collections.abc import Iterator, Sequence

from mailnomic.engine.commands import Body
from mailnomic.engine.entities import Provision
from mailnomic.engine.errors import Unclear
from mailnomic.engine.game import Game
from mailnomic.engine.rulebook import Offer
from mailnomic.engine.words import shortened
from mailnomic.language.grammar import Fit, Grammar, takes_a_text
from mailnomic.language.message import Line
from mailnomic.language.patterns import Form, Word, compile_pattern
from mailnomic.language.slots import nearest
from mailnomic.language.tokens import Words, bare, unquoted

_LEAD_IN = re.compile(
    r"(?i)(?:(?:also|then|and|ok|okay|so|now|next|first|finally|hi|hello|(?:can|could) you"
    r"|i(?:['’]ll| will| shall|['’]d like to| would like to| want to)?),? )+"
)
_PAYING = re.compile(r"(?i)^(?:pay|send) ")


class Slip(Unclear):
    """`governs` is set if the line would have changed the meaning of those after it."""

    governs = False
    is_firm = False  # the line was plainly meant as a command, so it is not read again as a sentence
    is_weak = False  # only its first word is like a command's, so it may well be chat
    offer: Sequence[Line] = ()  # what a reply "yes" would run

    def governing(self, governs: bool = True) -> "Slip":
        self.governs = governs
        return self


def did_you_mean(reason: str, command: str) -> Slip:
    return asking(f"{reason} Did you mean this?", [Line(command)])


def asking(reason: str, lines: Sequence[Line]) -> Slip:
    """A slip that shows the lines, and offers to run them."""
    slip = Slip(reason, *(line.text for line in lines))
    slip.offer = lines
    return slip


def one_slip_from(command: str) -> Slip:
    return did_you_mean("That is one slip away from a command.", command)


def governs(fit: Fit) -> bool:
    return takes_a_text(fit.offer.command, fit.args) or fit.offer.command.name == "try"


def diagnose(game: Game, words: Words) -> Slip | None:
    """For a line that fits no command. None means that it is chat."""
    grammar = Grammar.of(game)
    forms = grammar.forms_for(words)
    loose = grammar.fits(game, words, loosely=True)
    if slip := _misspelt(game, words, max((fit.fixed_words for fit in loose), default=0), loosely=bool(forms)):
        return slip
    if loose:
        return missed(game, words, loose)
    if not forms:
        return _led_in(game, words)
    if slip := _remark_lacking_a_colon(game, words):
        return slip
    commands = dict.fromkeys(offer.command for offer, _ in forms if offer.in_force)
    usages = [str(compile_pattern(pattern)) for command in commands for pattern in command.patterns]
    help = next(iter(commands)).help if len({command.name for command in commands}) == 1 else ""
    reason = f"It begins like a command, but isn't one. {help}".strip()
    slip = Slip(f"{reason} The forms are:" if usages else reason, *usages[:8])
    slip.is_weak = words.enough > 3 or all(command.gives_way for command in commands)
    return slip.governing(any(_was_surely_meant(offer, form, words) for offer, form in forms))


def _remark_lacking_a_colon(game: Game, words: Words) -> Slip | None:
    """`tell Bronze the password`, which must never be taken for public chat."""
    for after in range(2, min(words.enough, len(words.tokens), 6)):
        line = f"{words.span(0, after)}: {words.rest(after).lstrip(',-–— ')}"
        if any(fit.offer.command.body is Body.REMARK for fit in Grammar.of(game).fits(game, Words(line))):
            return did_you_mean("A colon must come before your words.", line)
    return None


def _led_in(game: Game, words: Words) -> Slip | None:
    """`Then bonk Birch` would be passed over as chat, and its sender left thinking that it was done."""
    lead = _LEAD_IN.match(words.text)
    rest = words.text[lead.end() :] if lead else _PAYING.sub("give ", unquoted(bare(words.text)))
    if rest != bare(words.text):
        for fit in Grammar.of(game).fits(game, Words(rest)):
            if len(fit.form) > 1 and not (fit.is_free and fit.fixed_words == 1):
                return did_you_mean("A command must stand by itself on its line.", rest)
    return None


def _was_surely_meant(offer: Offer, form: Form, words: Words) -> bool:
    """Of a garbled line, whether it was to govern what follows. "Try this:" was, and "Point taken" was not."""
    if offer.command.name == "try":
        return words.enough <= 4 or words.text.endswith(":")
    later = [str(each) for each in form[1:] if isinstance(each, Word) and len(str(each)) > 3]
    alone = not any(isinstance(each, Word) for each in form[1:])
    return offer.command.body in (Body.TEXT, Body.LAW) and (
        alone or any(nearest(token.key, later) for token in words.tokens[1:9])
    )


def hidden_slip(game: Game, words: Words, fit: Fit) -> Slip | None:
    """A title or a new name takes any words, so `proclaim repealing rule 99` would make a rule of that title."""
    fuller = [each for each in Grammar.of(game).fits(game, words, True) if each.fixed_words > fit.fixed_words]
    if fuller and all(each.misses for each in fuller):
        slip = missed(game, words, fuller)
        # A script's `propose marriage to PLAYER` has no claim on every title that begins so, but only on near misses.
        if slip.examples or not all(isinstance(each.offer.law, Provision) for each in fuller):
            return slip.governing(governs(fit))
    misspelt = _misspelt(game, words, fit.fixed_words, loosely=False, shortest=4)
    return misspelt and misspelt.governing(governs(fit))


def missed(game: Game, words: Words, loose: list[Fit]) -> Slip:
    fixed = {key for fit in loose for each in fit.form[1:] if isinstance(each, Word) for key in each.keys}

    def closeness(fit: Fit) -> tuple[int, ...]:
        swallows = any(words.tokens[miss.first].key in fixed for miss in fit.misses)  # another form's "to", say
        hinted = sum(_hint(words, miss.first, miss.after, miss.value.choices()) is not None for miss in fit.misses)
        missed_words = sum(miss.after - miss.first for miss in fit.misses)
        return swallows, len(fit.misses) - hinted, -fit.fixed_words, len(fit.misses), missed_words

    best = min(loose[:40], key=closeness)
    _, first, after, miss = best.misses[0]
    hint = _hint(words, first, after, miss.choices())
    if hint and (len(best.misses) > 1 or Grammar.of(game).fits(game, Words(words.replacing(first, after, hint)))):
        slip = did_you_mean(miss.reason, words.replacing(first, after, hint))
        slip.offer = slip.offer if len(best.misses) == 1 else ()
    else:
        slip = Slip(shortened(miss.reason, 300))
        slip.is_weak = words.enough > 3 and all(len(fit.misses) == len(fit.fillings) for fit in loose)
    return slip.governing(governs(best))


def _hint(words: Words, first: int, after: int, choices: list[str]) -> str | None:
    return nearest(words.span(first, min(after, words.enough) if first < words.enough else after), choices)


def _misspelt(game: Game, words: Words, fixed_words: int, loosely: bool, shortest: int = 2) -> Slip | None:
    """A command that the line would be, with one of its fixed words mended."""
    for mended in _mendings(Grammar.of(game), words, shortest):
        for fit in Grammar.of(game).fits(game, Words(mended), loosely=True):
            # "Five more days to go" is a slip from `give`, but nothing else in it fits.
            known = sum(not filling.slot.type.free for filling in fit.fillings)
            plausible = not fit.misses or loosely or len(fit.misses) < known
            plausible = plausible and (known > len(fit.misses) or not fit.offer.command.gives_way)
            if fit.fixed_words > fixed_words and plausible and not (fixed_words and fit.misses):
                return one_slip_from(mended).governing(governs(fit))
    return None


def _mendings(grammar: Grammar, words: Words, shortest: int) -> Iterator[str]:
    forms, tokens = grammar.forms_for(words), words.tokens[:12]
    if not forms:
        for length in (1, 2):
            opening = "".join(token.key for token in tokens[:length])
            verb = "propose" if opening == "proposal" and words.text[8:9] == ":" else None
            verb = verb or (3 <= len(opening) <= 20 and nearest(opening, grammar.verbs, slips=1)) or None
            if verb and length <= len(tokens):
                yield words.replacing(0, length, grammar.verbs[verb])
        return
    fixed = {word for _, form in forms for each in form[1:] if isinstance(each, Word) for word in each.spellings}
    fixed = {word for word in fixed if len(word) >= shortest}
    for at, token in enumerate(tokens[1:], 1):
        if token.key not in fixed and token.key.isalpha() and (word := nearest(token.key, sorted(fixed), slips=1)):
            yield words.replacing(at, at + 1, word)
