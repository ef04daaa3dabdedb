"""Understands one line: the command that it is, and the player that it names to act."""

import re
from dataclasses import dataclass
from typing import Any

from mailnomic.engine.commands import Role, Speaker
from mailnomic.engine.entities import Player
from mailnomic.engine.game import Game
from mailnomic.engine.rulebook import Offer
from mailnomic.engine.words import fold
from mailnomic.language import slots
from mailnomic.language.grammar import Fit, Grammar
from mailnomic.language.message import MAX_NAME, Line
from mailnomic.language.slips import Slip, diagnose, did_you_mean, governs, hidden_slip, missed, one_slip_from
from mailnomic.language.tokens import Words, bare, tidy

# "As agreed" is chat, but "as Fred" names a player that isn't there.
_IDIOM = re.compile(
    r"[a-z]{3,}ed|(?i:always|ever|usual|before|above|below|follows|well|if|(?:you|i|we|it|for|per|to) .*)"
)


@dataclass
class Order:
    offer: Offer
    args: dict[str, Any]
    actor: Player | None = None
    open_ended: bool = False  # its last argument is text, which a mail client may have wrapped


def understand(game: Game, speaker: Speaker, line: str) -> Order | Player | None:
    """An order; or the player who is to act from here on; or None for chat. Raises Slip."""
    text = tidy(line)
    if not text:
        return None
    words = Words(text)
    if not _opens_with_own_player(game, speaker, text) and (order := _order(game, speaker, words)):
        return order
    if addressed := _addressed(game, speaker, text):
        return addressed
    if words.tokens[0].key == "as":
        return _acting_as(game, text)
    _complain_of_garbled_as(game, words)
    if not _is_a_signature(game, speaker, text) and (
        slip := _lacking_a_colon(game, speaker, words) or diagnose(game, words)
    ):
        raise slip
    return None


def _opens_with_own_player(game: Game, speaker: Speaker, text: str) -> bool:
    """Which settles `Propose: buy dog`, for whoever named a player so."""
    name, colon, _ = text[: MAX_NAME + 2].partition(":")
    named = game.state.named(name) if colon else None
    return isinstance(named, Player) and named.person == speaker.person


def _complain_of_garbled_as(game: Game, words: Words) -> None:
    """`sa Ash` and `asAsh`."""
    text = bare(words.text)
    garbled = re.match(r"(?i)(?:sa|a[adz]|[qs]s|ass?s|aas) |as", text)
    if garbled and not game.state.named(text) and isinstance(actor := game.state.named(text[garbled.end() :]), Player):
        raise one_slip_from(f"as {actor}").governing()


def _lacking_a_colon(game: Game, speaker: Speaker, words: Words) -> Slip | None:
    """`Ash buy cosh`, `Ash, buy cosh` and `Ash buys a cosh`."""
    for after in range(1, min(words.enough, len(words.tokens), 6)):
        actor = game.state.named(words.span(0, after).rstrip(";"))
        if isinstance(actor, Player) and actor.person == speaker.person:
            rest = words.rest(after).lstrip(",-–— ")
            for command in (rest, re.sub(r"^(\w+)s\b", r"\1", rest)):
                for fit in Grammar.of(game).fits(game, Words(command)):
                    slip = did_you_mean("A colon must follow the player's name.", f"{actor}: {command}")
                    return slip.governing(governs(fit))
    return None


def _order(game: Game, speaker: Speaker, words: Words) -> Order | None:
    fits = Grammar.of(game).fits(game, words)
    if not fits:
        return None
    ranks = [rank(game, speaker, fit) for fit in fits]
    best, *rivals = [fit for fit, each in zip(fits, ranks, strict=True) if each == max(ranks)]
    if any(rival.offer is best.offer and rival.args != best.args for rival in rivals):
        slip = Slip("It can be read in more than one way. Put quotation marks round each name.")
        slip.is_firm = True
        raise slip.governing(governs(best))
    if best.offer.command.role is Role.PLAYER and not (speaker.person and speaker.person.players):
        _complain_of_an_office_command(game, speaker, words)
    if best.is_free and (hidden := hidden_slip(game, words, best)):
        raise hidden
    return Order(best.offer, best.args, open_ended=bool(best.fillings) and best.fillings[-1].slot.type.greedy)


def _complain_of_an_office_command(game: Game, speaker: Speaker, words: Words) -> None:
    """An office holder with no player meant their own command, even if the line happens to fit a player's."""
    loose = Grammar.of(game).fits(game, words, loosely=True)
    if own := [
        fit
        for fit in loose
        if fit.misses and speaker.person and game.holder_of(fit.offer.command.role) == speaker.person
    ]:
        raise missed(game, words, own)


def rank(game: Game, speaker: Speaker, fit: Fit) -> tuple[int, ...]:
    """Where several commands fit, the most exact one that the sender may give is meant, and then the newest."""
    offer, command = fit.offer, fit.offer.command
    holder = game.holder_of(command.role)
    applies = command.applies is None or command.applies(game, fit.args)
    protected = (command.entrenched or command.outside) and not fit.is_free
    may = holder is None or holder == speaker.person
    may = may and (command.role is not Role.PLAYER or bool(speaker.person and speaker.person.players))
    newest = offer.law.id if offer.law else 0
    precedence = offer.is_open_to(speaker), applies, not command.gives_way, protected
    return *precedence, fit.fixed_words, may, bool(holder), offer.rule, newest


def _addressed(game: Game, speaker: Speaker, text: str) -> Order | Player | None:
    """`Ash: bonk Birch`, `As Ash, bonk Birch`, or `Ash:` on its own."""
    with_as = text[:3].lower() == "as "
    marks = re.finditer("[:：,]" if with_as else "[:：]", text[: MAX_NAME + 8])
    splits = [(text[: mark.start()].strip(), tidy(text[mark.end() :])) for mark in marks]
    for name, rest in splits:
        for actor in filter(None, [_player(game, name), with_as and _player(game, name[3:])]):
            assert isinstance(actor, Player)
            return _by(game, speaker, actor, rest, with_as) if bare(" " + rest) else actor
    for name, rest in splits[:1]:
        _complain_of_actor(game, name[3:] if with_as else name, rest, with_as)
    return None


def _by(game: Game, speaker: Speaker, actor: Player, rest: str, with_as: bool) -> Order | None:
    words = Words(rest)
    try:
        if order := _order(game, speaker, words):
            order.actor = actor
            return order
        slip = diagnose(game, words)
    except Slip as found:
        slip = found
    if slip is None and actor.person != speaker.person:
        return None  # "Birch: you will pay for this!"
    if slip is None:  # after `as`, what follows may have been meant for that player too
        raise Slip(f'That is not something that {actor} can do. Send "help" for the commands.').governing(with_as)
    if len(slip.examples) == 1:
        slip.examples = (f"{actor}: {slip.examples[0]}",)
        slip.offer = [Line(slip.examples[0])] if slip.offer else ()
    raise slip


def _complain_of_actor(game: Game, name: str, rest: str, with_as: bool) -> None:
    """For a name that is no player's, before what is a command, or before nothing."""
    hint = slots.nearest(name, slots.player_names(game), slips=None if rest else 1)
    fits = Grammar.of(game).fits(game, Words(rest), loosely=True)
    if not (fits or (hint and not rest)) or (not hint and Grammar.of(game).forms_for(Words(name))):
        return
    reason = _why_no_player(game, name)
    slip = did_you_mean(reason, f"{hint}: {rest}".strip()) if hint else Slip(reason)
    slip.is_firm = bool(hint and fits)
    raise slip.governing(not rest or any(map(governs, fits)) or (with_as and bool(hint)))


def _acting_as(game: Game, text: str) -> Player | None:
    name = bare(text)[3:].rstrip(":")
    if actor := _player(game, name) or _player(game, text[3:]):
        return actor
    if hint := slots.nearest(name, slots.player_names(game)):
        raise did_you_mean(_why_no_player(game, name), f"as {hint}").governing()
    if not name or "," in text or len(name.split()) > 3 or _IDIOM.fullmatch(name):
        return None
    raise Slip(_why_no_player(game, name)).governing()


def _player(game: Game, name: str) -> Player | None:
    try:
        return slots.player(game, name)
    except slots.Miss:
        return None


def _why_no_player(game: Game, name: str) -> str:
    try:
        return f"{slots.player(game, name)} is a player."
    except slots.Miss as miss:
        return miss.reason


def _is_a_signature(game: Game, speaker: Speaker, text: str) -> bool:
    """Rob and Grant sign their mail too."""
    name = fold(bare(text))
    own = fold(speaker.name)
    return bool(game.state.named(name)) or name in (own, own.partition(" ")[0])
