"""Reading a mail: against the standard library, and against its own size."""

import email
import email.policy
from email.message import EmailMessage

from benchmarks.common import QUOTE, Figure, ratio
from mailnomic.mail.addresses import GameAddress
from mailnomic.mail.incoming import read_mail

GAME = GameAddress("game@example.org")
FILLINGS = {
    "quoted lines": ("plain", "> An old line of an old mail.\n"),
    "lines that look like headers and dates": ("plain", "Note 7: at 10.30, in 2027\nWhy: because\n"),
    "HTML": ("html", "<div>Some <b>words</b> in a line.</div>\n"),
}


def _mail(text, html=None, subtype="plain"):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "Amber <amber@example.com>", GAME.address, "Re: Day 3"
    mail["Date"], mail["Message-ID"] = "Tue, 04 May 2027 09:30:00 +0000", "<1@example.com>"
    mail.set_content(text, subtype)
    if html:
        mail.add_alternative(html, "html")
    return bytes(mail)


def _by_the_library(raw):
    mail = email.message_from_bytes(raw, policy=email.policy.default)
    return mail["From"].addresses, mail["To"].addresses, mail["Subject"], mail.get_body(("plain",)).get_content()


def _often(read, raw, times):
    return lambda: [read(raw) for _ in range(times)]


def _by_us(raw):
    incoming = read_mail(raw, GAME)
    assert incoming.lines and not incoming.too_much


def measure(folder):
    text = "bonk Birch\n\n" + QUOTE
    for name, raw in (("plain", _mail(text)), ("plain and HTML", _mail(text, f"<div>{text}</div>"))):
        taken = ratio(_often(_by_us, raw, 50), _often(_by_the_library, raw, 50), 15)
        yield Figure(f"Reading a reply ({name}), over policy.default", taken, at_most=1)
    for name, (subtype, filling) in FILLINGS.items():
        large, small = (_mail(filling * count, subtype=subtype) for count in (5000, 500))
        taken = ratio(_often(_by_us, large, 1), _often(_by_us, small, 10), 7)
        yield Figure(f"One large mail over ten a tenth the size ({name})", taken, at_most=1.5)
