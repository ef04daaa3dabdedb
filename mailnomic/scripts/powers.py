"""What a script can ask of the game: the host's half of the API in `prelude.py`, in the built-in rules' own terms."""

from typing import Any

from mailnomic.engine import holdings, standing
from mailnomic.engine.entities import Entity, Person, Player, Provision, Realm, Rule, Submission, Thing
from mailnomic.engine.errors import Ground
from mailnomic.engine.events import Custom, Event, plain
from mailnomic.engine.facts import EVERYONE, PUBLIC
from mailnomic.engine.game import Enactment, Game
from mailnomic.engine.kinds import Goods, Kind
from mailnomic.engine.marks import MARK, Mark, put_mark, worded
from mailnomic.engine.words import fold, listed, sentence
from mailnomic.language import effects, slots
from mailnomic.mechanics import enactment, queue, reopening, votes
from mailnomic.scripts.values import Record, as_a, as_text, as_whole, require_small

MAX_HISTORY = 1000
STATUSES = ("undecided", *enactment.VERDICTS, "replaced")
_UNTOLD = "command objection gain loss judging start enacted repealed judgement dusk dawn check".split()


def keep(game: Game, script: Provision, entity: Entity, name: str, value: Any, show: Any, secret: Any) -> None:
    """A flag that is None stays as it was, so that a secret isn't let out by forgetting to say so again."""
    if isinstance(entity, Thing) and name in entity.public_fields:
        value = as_a(bool, value) if isinstance(entity.defaults[name], bool) else as_whole(value)
        if value < 0:
            raise ValueError(f"{name} can't be below 0")
        setattr(entity, name, value)
        return
    if isinstance(entity, Player) and name.lower() in ("groats", "conscious", "exalted"):
        raise ValueError(f'set keeps values of your own, and "{name}" is the game\'s; use a method such as gain')
    if len(name) > 100:
        raise ValueError("the name of a kept value has at most 100 characters")
    require_small(value)
    if not game.state.rules[script.rule_id or 0].in_force:
        return
    old = Mark(name, *entity.values.get(MARK + name, [None, 0, False, False]))
    show, secret = old.show if show is None else bool(show), old.secret if secret is None else bool(secret)
    mark = Mark(name, value, script.rule_id or 0, show, secret)
    put_mark(entity, mark)
    if show and old.value != value and value is not None:
        whose = "" if isinstance(entity, Realm) else f"{entity}'s "
        game.note("shown", sentence(f"{whose}{name}: {worded(game.state, value)}"), mark.audience(entity), of=entity)


class Powers:
    """Each public method answers the call of the same name. Arguments come from the script, so each is checked."""

    def __init__(self, game: Game, script: Provision) -> None:
        self._game, self._script = game, script
        self._cause = f"rule {script.rule_id}"

    def _kind(self, what: Any) -> Kind:
        if (kind := self._game.rulebook.kind(as_text(what))) is None:
            raise ValueError(f'nothing called "{what}" has been declared')
        return kind

    def _goods(self, player: Any, amount: Any, what: Any) -> Goods:
        """An Exalted player can't be acted on, so for one the amount is 0."""
        player, thing = as_a(Player, player), None
        if isinstance(amount, dict) and amount.get("$") == "record":  # a command's `goods` argument
            what, amount, thing = (amount["fields"].get(name) for name in ("what", "amount", "thing"))
            amount = max(0, self._kind(what).held_by(player)) if amount is None else amount
        if as_whole(amount) < 0:
            raise ValueError("an amount can't be below 0")
        return Goods(self._kind(what), int(amount) if player.in_play else 0, thing and as_a(Thing, thing))

    def _require(self, player: Player, goods: Goods) -> None:
        if goods.thing and goods.thing.owner != player:
            raise self._game.refusal(f"{player} does not have {goods}.", Ground.MEANS)
        holdings.require_means(self._game, player, goods.kind, goods.amount or 0)

    def _tell_of(self, player: Player, verb: str, kind: Kind, amount: int, more: str = "") -> int:
        if amount:
            text = f"{player} {verb} {kind.phrase(amount)}{more}."
            self._game.note("dealing", text, kind.audience(player), player=player)
        return amount

    # Reading

    def players(self, person: Any) -> list[Player]:
        if person is not None:
            return as_a(Person, person).in_play
        return [player for _, player in sorted(self._game.state.players.items()) if player.in_play]

    def people(self) -> list[Person]:
        return [person for _, person in sorted(self._game.state.people.items()) if person.left_on is None]

    def proposals(self, player: Any, status: Any) -> list[Submission]:
        if status not in (None, *STATUSES):
            raise ValueError(f"a status is {listed(STATUSES, 'or')}")
        proposals = (each for _, each in sorted(self._game.state.submissions.items()) if each.kind == "proposal")
        return [each for each in proposals if player in (None, each.player) and status in (None, each.status)]

    def things(self, what: Any) -> list[Thing]:
        kind = None if what in ("weapon", "item", "title") else self._kind(what)
        family = self._game.state.things_by_family[kind.family if kind else what]
        return [thing for thing in family if (kind is None or thing.kind == kind.key) and thing.owner.in_play]

    def named(self, name: Any) -> Entity | None:
        state = self._game.state
        return state.named(as_text(name)) or next(iter(state.things_by_name[fold(name)]), None)

    def rules(self) -> list[Record]:
        def viewed(rule: Rule) -> Record:
            source = self._game.state.submissions.get(rule.since)
            return Record(number=rule.id, title=rule.title, text=rule.text, day=rule.day, proposal=source)

        return [viewed(rule) for _, rule in sorted(self._game.state.rules.items()) if rule.in_force]

    def setting(self, name: Any) -> Any:
        if name not in self._game.rulebook.settings:
            raise ValueError(f'no setting is called "{name}"')
        return self._game.rulebook.value_named(name)

    def history(self, event: Any, days: Any) -> list[Record]:
        if event in _UNTOLD or not (event in Event.known or as_text(event)[:1].isupper()):
            raise ValueError(f'no history is kept of "{event}"')
        today = self._game.day
        span = None if days is None else range(max(0, today - as_a(int, days) + 1), today + 1)
        notes = [note for note in self._game.notes(as_text(event), span) if PUBLIC.may_know(note.audience)]
        return [Record(note.new, day=note.day) for note in notes[-MAX_HISTORY:]]

    # Chance, and telling

    def roll(self, low: Any, high: Any, secret: Any) -> int:
        low, high = as_whole(low), as_whole(high)
        if not 0 <= high - low < 10**9:
            raise ValueError("a roll runs from its first number up to its second, with at most a billion faces")
        if secret:
            return self._game.dice.roll_in_secret(low, high)
        return self._game.roll(low, high, f"Rule {self._script.rule_id}")

    def refuse(self, reason: Any) -> None:
        raise self._game.refusal(as_text(str(reason)))

    def announce(self, text: Any, mail: Any) -> None:
        self._game.note("announcement" if mail else "news", as_text(text))

    def tell(self, person: Any, text: Any) -> None:
        self._game.note("word", as_text(text), as_a(Person, person).id)

    def emit(self, name: Any, data: Any) -> Record:
        if not as_text(name)[:1].isupper() or len(name) > 40:
            raise ValueError("the name of a script's event begins with a capital letter, and is at most 40 long")
        event = Custom(name, as_a(dict, data))
        require_small(plain(data))
        if self._game.allows(event):
            self._game.report(event, "")
        return Record(event.data, dropped=event.dropped)

    def vote(self, question: Any, voters: Any, choices: Any, days: Any, about: Any) -> int:
        ballots = (each.in_play[:1] if isinstance(each, Person) else [each] for each in as_a(list, voters))
        voters = [as_a(Player, voter) for ballot in ballots for voter in ballot]
        choices = [as_text(choice)[:100] for choice in as_a(list, choices)]
        if not choices or as_a(int, days) < 0:
            raise ValueError("a vote needs choices, and days that are 0 or more")
        require_small(plain(about))
        return votes.call_vote(self._game, as_text(question), voters, choices, days, plain(about))

    # Holdings

    def gain(self, player: Any, amount: Any, what: Any, name: Any) -> int:
        goods = self._goods(player, amount, what)
        kind, amount = goods.kind, goods.amount or 0
        if name is None or not kind.thing:
            return self._tell_of(player, "gained", kind, holdings.gain(self._game, player, kind, amount, self._cause))
        name = slots.name(self._game, as_text(name))
        made = holdings.issue(self._game, player, kind, amount, self._cause, name)
        return self._tell_of(player, "gained", kind, len(made), f" named {name}")

    def lose(self, player: Any, amount: Any, what: Any) -> int:
        goods = self._goods(player, amount, what)
        if goods.thing:
            return int(goods.thing.owner == player and self.destroy(goods.thing))
        lost = holdings.lose(self._game, player, goods.kind, goods.amount or 0, self._cause)
        return self._tell_of(player, "lost", goods.kind, lost)

    def pay(self, player: Any, amount: Any, what: Any) -> int:
        goods = self._goods(player, amount, what)
        if goods.thing:
            self._require(player, goods)
            return int(self.destroy(goods.thing))
        paid = holdings.pay(self._game, player, goods.kind, goods.amount or 0, self._cause)
        return self._tell_of(player, "paid", goods.kind, paid)

    def give(self, giver: Any, taker: Any, amount: Any, what: Any) -> int:
        goods = self._goods(giver, amount, what)
        if not goods.amount:
            return 0
        self._require(giver, goods)
        return self._transfer(giver, taker, goods)

    def hand_over(self, thing: Any, taker: Any) -> bool:
        return bool(self._transfer(as_a(Thing, thing).owner, taker, Goods(self._kind(thing.kind), 1, thing)))

    def _transfer(self, giver: Player, taker: Any, goods: Goods) -> int:
        if not (giver.in_play and as_a(Player, taker).in_play):
            return 0
        moved = holdings.transfer(self._game, giver, taker, goods, self._cause)
        if goods.kind.audience(taker) not in (EVERYONE, giver.person_id):
            self._tell_of(taker, "got", goods.kind, moved, f" from {giver}")
        return self._tell_of(giver, "passed", goods.kind, moved, f" to {taker}")

    def destroy(self, thing: Any) -> bool:
        if thing is None or not as_a(Thing, thing).owner.in_play:
            return False
        owner, kind = thing.owner, self._kind(thing.kind)
        return bool(self._tell_of(owner, "lost", kind, holdings.destroy(self._game, thing, self._cause)))

    # Standing

    def do(self, player: Any, line: Any, text: Any) -> bool:
        return effects.compel(self._game, as_a(Player, player), as_text(line), as_text(text))

    def knock_out(self, player: Any, days: Any) -> bool:
        through = self._game.day + max(0, as_whole(days))
        return as_a(Player, player).in_play and standing.knock_out(self._game, player, through)

    def wake(self, player: Any) -> bool:
        return as_a(Player, player).in_play and standing.wake(self._game, player)

    def exalt(self, player: Any) -> bool:
        return standing.exalt(self._game, as_a(Player, player), f"under Rule {self._script.rule_id}")

    def declare_winner(self, who: Any) -> bool:
        return standing.declare_winner(self._game, who.person if isinstance(who, Player) else as_a(Person, who))

    # Proposals and the law

    def _governed(self, proposal: Any) -> bool:
        return as_a(Submission, proposal).kind == "proposal" and self._script.governs(proposal)

    def reopen(self, proposal: Any) -> bool:
        if not self._governed(proposal) or proposal.status == "undecided":
            return False
        reopening.reopen(self._game, proposal)
        return True

    def withdraw(self, proposal: Any) -> bool:
        if not self._governed(proposal) or proposal.status != "undecided":
            return False
        return queue.withdraw(self._game, proposal, f'{proposal}, "{proposal.title}", is withdrawn.')

    def decide(self, proposal: Any, verdict: Any) -> bool:
        if verdict not in enactment.VERDICTS:
            raise ValueError(f"a verdict is {listed(enactment.VERDICTS, 'or')}")
        too_new = verdict == "ignored" and not self._script.stood_at_dawn(as_a(Submission, proposal))
        if not self._governed(proposal) or proposal.status != "undecided" or too_new:
            return False
        enactment.decide(self._game, proposal, verdict, {"overruled_by": self._script.rule_id})
        return True

    def decree(self, line: Any, text: Any) -> None:
        game = self._game
        with game.enacting(Enactment(game.state.rules[self._script.rule_id or 0], by_script=True)):
            effects.decree(game, as_text(line), as_text(text or ""))
