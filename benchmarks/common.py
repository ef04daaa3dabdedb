"""Games to measure, and the measuring."""

import itertools
import statistics
import time
from typing import NamedTuple

from mailnomic.app.founding import Holder, found_game
from mailnomic.app.service import GameService
from mailnomic.cli.init import config_text
from mailnomic.config import parse_config
from mailnomic.engine.commands import Speaker
from mailnomic.inbound import reception
from mailnomic.language.interpreter import interpret
from mailnomic.language.message import Message
from mailnomic.language.reading import Reading
from mailnomic.store.schema import outbox

_numbers = itertools.count()
QUOTE = (
    "On 4 May 2027, at 09:30, game@example.org wrote:\r\n" + "> Left0 has 3 Groats, and a Dog with 4 Fleas.\r\n" * 24
)


class Figure(NamedTuple):
    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_met(self):
        return (self.at_least or 0) <= self.value <= (self.at_most or float("inf"))

    def __str__(self):
        target = f"at least {self.at_least}" if self.at_least else f"at most {self.at_most}" if self.at_most else ""
        return f"{self.name:72}{self.value:9.3g}  {target}{'' if self.is_met else '  MISSED'}"


def seconds(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def ratio(action, baseline, rounds):
    """The median over rounds, in each of which both are timed."""
    return statistics.median(seconds(action) / seconds(baseline) for _ in range(rounds))


class NoLimits:
    def admit(self, order):
        pass


class Game:
    """Person0 has Left0 and Right0, and so on."""

    def __init__(self, folder, people, **settings):
        folder.mkdir()
        text = config_text({"day.schedule": "manual", "limits.mails_per_hour": 0} | settings)
        (folder / "config.toml").write_text(text)
        self.folder, self.service = folder, GameService(parse_config(text, folder / "config.toml", environment={}))
        found_game(self.service, Holder("Emperor0", "emperor0@example.com"), None, seed="benchmarks")
        with self.service.transaction() as transaction:
            self.keys = {"Emperor0": transaction.address("emperor0@example.com").key}
            for name, number in ((f"Person{number}", number) for number in range(people)):
                self.run(transaction, name, f"join with Left{number} and Right{number}")
                transaction.link(
                    address := transaction.address(f"{name.lower()}@example.com"), transaction.game.state.named(name)
                )
                self.keys[name] = address.key
        self.people = people

    @staticmethod
    def run(transaction, name, text):
        speaker = Speaker(transaction.game.state.named(name), name)
        for outcome in interpret(Reading(transaction.game, speaker, Message.typed(text)), NoLimits()):
            assert outcome.status == "ok", outcome

    def live_through(self, days, moves_a_day):
        """History, made without the mail that would go with it."""
        people = itertools.cycle(range(self.people))
        for _ in range(days):
            with self.service.transaction() as transaction:
                for number in itertools.islice(people, moves_a_day // 2):
                    self.run(transaction, f"Person{number}", "\n".join(there_and_back(number)))
                self.run(transaction, "Emperor0", "close day")
        return self

    def envelope(self, person):
        return f"{person.lower()}@example.com", f"game+{self.keys[person]}@example.org"

    def incoming(self, person, text):
        sender, recipient = self.envelope(person)
        head = f"From: {sender}\r\nTo: {recipient}\r\nSubject: Re: Day 1\r\nMessage-ID: <{next(_numbers)}@example.com>"
        return f"{head}\r\n\r\n{text}\r\n\r\n{QUOTE}".encode()

    def mail(self, person, text):
        """From the mail's bytes to its commit, with the receipt in the outbox."""
        (fate,) = reception.receive(self.service, [reception.read(self.service, self.incoming(person, text), "smtp")])
        assert set(fate.result.split(", ")) == {"ok"}, fate

    def two_moves(self):
        for line in there_and_back(0):
            self.mail("Person0", line)

    def empty_the_outbox(self):
        with self.service.locked() as connection:
            connection.execute(outbox.delete())


def there_and_back(number, what="1 groat"):
    return [f"Left{number}: give {what} to Right{number}", f"Right{number}: give {what} to Left{number}"]
