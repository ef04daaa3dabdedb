"""`mailnomic demo`: five scripted people play four Days by real SMTP, through a real server on loopback."""

import smtplib
import socket
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable
from contextlib import closing
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from pathlib import Path

from mailnomic.app.founding import Holder, found_game
from mailnomic.app.service import GameService
from mailnomic.cli.demo_door import door, mail_in, text_of
from mailnomic.cli.init import config_text
from mailnomic.config import Config, parse_config
from mailnomic.files import OperatorError
from mailnomic.server.server import Server, wait_for_a_signal

TOASTS = """propose Toasts
A player may spend a Groat to toast another, who gains a Cheer.
effects
declare counter Cheers
script
@command("toast <guest:player>", help="Spend a Groat to give a player a Cheer.")
def toast(game, player, guest):
    player.pay(1)
    guest.gain(1, "Cheers")
end"""

# Who writes, what they say, and which mail of theirs it is a reply to, if not the latest.
DAYS: list[list[tuple[str, ...]]] = [
    [
        ("Amber", "join with Ash and Alder"),
        ("Amber", "confirm", "Please confirm"),
        ("Bronze", "join with Birch and Beech"),
        ("Bronze", "confirm", "Please confirm"),
        ("Coral", "join with Cedar and Cherry"),
        ("Coral", "confirm", "Please confirm"),
        ("Amber", "Alder: give 1 groat to Ash\nAsh: buy a cosh\nAsh: propose Hats\nEvery player wears a hat.\nend"),
        ("Bronze", TOASTS),
        ("Coral", "Cherry: give 1 groat to Cedar\nbuy dog named Fido"),
        ("Imogen", "Comment: Very becoming.\nAccepted.", "P1 by"),
        ("Imogen", "Accepted.", "P2 by"),
    ],
    [
        ("Amber", "bonk Cedr"),
        ("Amber", "Sorry!\nbonk Cedar\nrob Cedar of all groats"),
        ("Amber", "buy dog named Rex\nrob Cedar of all groats"),
        ("Bronze", "toast Ash"),
    ],
    [
        ("Coral", "Cedar: propose Helmets\nBonks bounce off.\nend"),
        ("Bronze", "first aid Cedar"),
        ("Coral", "Cedar: propose Helmets\nBonks bounce off Cedar.\nend"),
        ("Imogen", "Rejected: nice try.", "P3 by"),
    ],
    [
        ("Imogen", "directive Proposals about the weather, please."),
        ("Bronze", "Beech: propose Cheap Dogs\nIn foul weather a Dog costs one Groat.\neffects\nset dog.price 1\nend"),
    ],
]


def _free_port(liked: int) -> int:
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", liked))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _address(person: str) -> str:
    return f"{person.lower()}@example.com"


def run_demo(stay: bool) -> None:
    with (
        tempfile.TemporaryDirectory(prefix="mailnomic-demo-") as folder,
        closing(_found(Path(folder), stay)) as service,
        wait_for_a_signal() as wait,
        Server(service, door),
    ):
        _play(service.config)
        if stay:
            _invite_the_visitor(service.config)
            wait()


def _found(folder: Path, stay: bool) -> GameService:
    smtp, web = map(_free_port, (8025, 8080) if stay else (0, 0))
    settings = {"game.name": "Game 21", "day.schedule": "manual", "smtp.port": smtp, "web.port": web}
    text = config_text(settings | {"web.url": f"http://127.0.0.1:{web}"})
    (folder / "config.toml").write_text(text, encoding="utf-8")
    # The environment is ignored, as it may name a real game's database or relay.
    service = GameService(parse_config(text, folder / "config.toml", environment={}))
    found_game(service, Holder("Imogen", _address("Imogen")), Holder("Silas", _address("Silas")), seed="demo")
    return service


def _play(config: Config) -> None:
    _mail_to(config, "Imogen", lambda mail: True)
    for day, moves in enumerate(DAYS, 1):
        print(f"\n━━ Day {day} " + "━" * 50 + "\n")
        for person, text, *replying_to in moves:
            receipt = _write(config, person, text, *replying_to)
            print(f"{person} writes: {text}".replace("\n", "\n" + " " * (len(person) + 9)))
            _show(text_of(receipt), "  → ")
        if day < len(DAYS):
            _write(config, "Imogen", "close day")
            results = _mail_to(config, "Silas", lambda mail, day=day: f"Day {day}:" in mail["Subject"])  # type: ignore[misc]
            print("Imogen closes the Day, and everyone gets the results:")
            _show(text_of(results), "  ", skipping="DURING THE DAY")


def _show(text: str, lead: str, skipping: str = "If that was a mistake") -> None:
    """The news in a mail, without the standings and advice that end it."""
    for ending in ("YOUR PLAYERS", "WHAT NEXT", "Awaiting your", "That will run", "To go ahead", "It is Day"):
        text = text.partition(ending)[0]
    paragraphs = [each for each in text.split("\n\n") if not each.strip().startswith(skipping)]
    for line in "\n".join(paragraphs).splitlines():
        if line:
            print(textwrap.fill(line, 100, initial_indent=lead, subsequent_indent=" " * len(lead)))
    print(flush=True)


def _write(config: Config, person: str, text: str, replying_to: str = "") -> EmailMessage:
    """Like a person with a mail client: a newcomer writes to the game, and anyone else presses Reply."""
    mail = EmailMessage()
    mail["From"], mail["Date"] = f"{person} <{_address(person)}>", formatdate()
    mail["Message-ID"] = message_id = make_msgid(domain="example.com")
    if text.startswith("join"):
        mail["To"], mail["Subject"] = config.game.address, "Count me in"
    else:
        earlier = _mail_to(config, person, lambda each: (replying_to or "Welcome") in each["Subject"])
        mail["To"], mail["Subject"], mail["In-Reply-To"] = (
            earlier["Reply-To"],
            f"Re: {earlier['Subject']}",
            earlier["Message-ID"],
        )
        text += f"\n\nOn Monday, Game 21 <{config.game.address}> wrote:\n" + textwrap.indent(text_of(earlier), "> ")
    mail.set_content(text)
    with smtplib.SMTP("127.0.0.1", config.smtp.port, "localhost") as smtp:
        smtp.send_message(mail)
    return _mail_to(config, person, lambda each: each["In-Reply-To"] == message_id)


def _mail_to(config: Config, person: str, wanted: Callable[[EmailMessage], bool]) -> EmailMessage:
    give_up = time.monotonic() + 30
    while time.monotonic() < give_up:
        for mail in mail_in(config.path("outbox"), _address(person)):
            if wanted(mail):
                return mail
        time.sleep(0.02)
    raise OperatorError(f"The demo waited half a minute for a mail to {person}, which never came.")


def _invite_the_visitor(config: Config) -> None:
    print(
        f"""The game is yours now, and a proposal awaits the Emperor.

  Read the site:     {config.web_url}
  Take any seat:     {config.web_url}play/demo
  Or move from here: {sys.argv[0]} -c {config.folder} send --as Amber "status"

Press Ctrl-C to stop. Nothing is kept.""",
        flush=True,
    )
