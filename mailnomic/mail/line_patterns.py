"""What one line of a mail looks like, taken by itself. `quotes` weighs these with the lines around it."""

import re

MARKS = (">", "＞", "|", "│")
ADDRESS = re.compile(r"\w@[\w-]+(?:\.\w|>)")
ENDS_IN_AN_ADDRESS = re.compile(r"\w[\"']? [<\[][^ ]{1,80}@[\w.-]+[>\]]$")
HEADER = re.compile(r"\*{0,2}([^\W\d][^:：<>@*\d]{0,23}?)\*{0,2}\s{0,8}[:：]")
RULE = re.compile(r"([-_=—─*])\1{2,}")
# Some clients run the old mail's headers on from the rule, with no line break.
TITLED_RULE = re.compile(r"[-_=—]{2,} ?[^\W_].{0,200}?[^-_=—] ?[-_=—]{2,}+(?:$|(?=[^\W\d]{1,20} ?[:：]))")
SIGNATURE = re.compile(r"--|—|-----BEGIN PGP SIGNATURE-----")
SNIP = re.compile(r"(?i)[\[<(] ?(?:\.{2,}|…|snip\w*) ?[\]>)]|\.\.\.|…")

_INITIALS = re.compile(r"[^\W\d_]{1,12}>+(?: |$)")
_TIME = re.compile(
    r"(?<!\d)\d{1,2} ?[:：h] ?\d\d(?!\d)|(?<![\d.])\d{1,2}\.\d\d(?![\d.])|\d[時时点시]|\d ?[AaPp]\.?[Mm]\b"
)
_DATE = re.compile(r"(?<!\d)(?:19|20|25)\d\d(?!\d)|(?<!\d)\d{1,2}[./-]\d{1,2}[./-]\d\d(?!\d)")
_OF_AN_OLD_MAIL = re.compile(r"(?i)messag|mensa|mail|nachricht|bericht|origin|forward|repl[iy]|wrote|quot")
_NAME = r"(?:(?:[^\W\da-z][\w.'’-]*,?|v[ao]n|de[nr]?|d[aiu]|l[ae]) ){1,5}"
# With no date and no address there is no structure to go by, so here alone the words count.
_SOMEONE_WROTE = re.compile(
    rf"(?:\W*(?i:on .*\d.* wrote)|(?i:quoting \D*|.* writes)|{_NAME}"
    r"(?:wrote|schrieb|schreef|skrev|a écrit|escribió|escreveu|ha scritto|pisze|kirjoitti|пишет))\s?:"
)
# Words of a player's own English, which no client uses to introduce a quote.
_PROSE = re.compile(
    r"(?<!\S)(?:I(?= [a-z]|['’])|[Mm]y(?= [a-z])|is|are|will|would|shall|must|each|Each|every|[Hh]ere|this|these"
    r"|follows|has|does|go|goes|If|Whenever|Since|Before)(?![^ ,:'’])"
)
# Footers have no structure either, but they say that the mail was sent, or name the device or the app.
_SENT_FROM = re.compile(
    r"\W{0,3}(?:(?i:sent from my)|Sent (?i:from|with|via|using)|Envoyé (?:de|depuis)|Enviado (?:desde|d[eo])"
    r"|Inviato da\w*|Gesendet (?:von|mit)|Verzonden (?:vanaf|met)|Отправлено (?:из|с)) "
)
_DEVICE = re.compile(
    r"(?<![A-Za-z])(?:(?i:i(?:phone|pad|os))|Android|Outlook|Galaxy|Samsung|(?i:blackberry|huawei)|Xiaomi|Xperia"
    r"|(?i:smartphone)|(?:Yahoo|Proton|AOL|K-9) ?Mail|Gmail Mobile|Windows|TypeApp|BlueMail)(?![a-z])"
)


def is_marked(text: str) -> bool:
    return text.startswith(MARKS) and not is_a_fenced_sender(text)


def initials_of(text: str) -> str:
    """`BS>`, by which some clients say whose words a quoted line has."""
    found = ">" in text[:13] and _INITIALS.match(text)
    return found[0].strip() if found else ""


def is_a_clients_title(text: str) -> bool:
    """Of a title between rules, as against a heading that the sender made."""
    return text.startswith(("----", "____")) or bool(_OF_AN_OLD_MAIL.search(text)) or not text.strip("— ").isascii()


def is_dated(text: str) -> bool:
    """With both a year and a time of day."""
    return bool(_DATE.search(text) and _TIME.search(text))


def is_partly_dated(text: str) -> bool:
    return bool(_DATE.search(text) or _TIME.search(text))


def is_prose(text: str) -> bool:
    return bool(_PROSE.search(text)) and not text.endswith(("wrote:", "wrote :"))


def says_who_wrote(text: str) -> bool:
    return bool(_SOMEONE_WROTE.fullmatch(text))


def is_a_dateline(text: str) -> bool:
    """A moment and at most a name, as some office systems put above an old mail."""
    return is_dated(text) and text.count(" ") <= 6 and not (HEADER.match(text) or text.endswith(".") or is_prose(text))


def is_a_fenced_sender(text: str) -> bool:
    """GroupWise's introduction, which looks like one quoted line but has no marks below it."""
    return text.startswith(">>> ") and text.endswith(" >>>") and is_partly_dated(text)


def says_it_was_sent(text: str) -> bool:
    return bool(_SENT_FROM.match(text))


def names_a_device(text: str) -> bool:
    """In a few words, and not as a sentence about one."""
    words = len(text.split())
    return bool(_DEVICE.search(text)) and not is_prose(text) and words <= (6 if text.endswith(".") else 9)
