"""Whose words are whose, in mail as clients write it. MOVE is the sender's own, and OLD is quoted."""

import base64

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailnomic.app.service import VERBS
from mailnomic.inbound.screening import first_hit
from mailnomic.language.message import Voice
from mailnomic.mail.addresses import GameAddress
from mailnomic.mail.incoming import read_mail

MOVE, OLD, US = "Ash: Bonk Birch", "Ash: buy dog", "game@example.org"


def incoming(body, **headers):
    headers = {"From": "amber@example.com", "To": US, "Content_Type": "text/plain; charset=utf-8"} | headers
    head = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    raw = head.encode() + b"\r\n" + (body if isinstance(body, bytes) else body.encode())
    return read_mail(raw, GameAddress(US), None, VERBS)


def own(incoming):
    cut = next((at for at, line in enumerate(incoming.lines) if line.voice in (Voice.CUT, Voice.WALL)), None)
    return [line.text.strip() for line in incoming.lines[:cut] if line.voice is Voice.OWN and line.text.strip()]


INTRODUCTIONS = [
    f"On Tue, 4 May 2027 at 18:02, Nomic <{US}> wrote:",
    f"On Tue, May 4, 2027 at 6:02 PM Imperial Nomic <\n{US}> wrote:",
    f"Le mar. 4 mai 2027, Imperial Nomic <{US}>\na écrit :",
    "Am 04.05.27 um 18:02 schrieb Nomic:",
    "On Tuesday, 4 May, Nomic wrote:",
    "2027年5月4日(火) 18:02 Nomic <nomic@example.net>:",
    "在 2027年5月4日，下午6:02，Nomic 写道：",
    "2027. 5. 4. 오후 6:02, Nomic <nomic@example.net> 작성:",
    "\u202bבתאריך 4 במאי 2027 ב-\u200e18:02\u200e מאת Nomic:\u202c",
    "Nomic <nomic@example.net> kirjutas:",
    "nomic@example.net schreef op 4 mei 2027:",
    "-------- Oorspronkelijk bericht --------",
    "---Original---\nFrom: Nomic\nDate: 4 May 2027 18:02\nTo: Amber",
    "------- Original Message -------\nOn Tuesday, May 4th, 2027 at 6:02 PM, Nomic <nomic@example.net> wrote:",
    "-------- Original message --------From: Nomic <nomic@example.net> Date: 4/5/27 To: Amber " + "Old words. " * 30,
    ">>> Nomic <nomic@example.net> 5/4/2027 6:02 PM >>>",
    "Bronze van Dijk schrieb:",
    "Quoting Bronze Smith:",
    "bronze writes:",
    "--- Forwarded message ---",
    "Þann 4. maí 2027 skrifaði Jón <jon@example.is>:",
    "--- On Tue, 5/4/27, Nomic wrote:",
    "Från: Nomic\nSkickat: den 4 maj 2027 18:02\nTill: Amber\nÄmne: Day 3",
    "发件人: Nomic\n发送时间: 2027年5月4日 18:02\n收件人: Amber\n主题: Day 3",
    "*From:* Nomic [mailto:nomic@example.net]\n*Sent:* Tuesday\n*To:* Amber",
    "From: Nomic\n\nSent: 04 May 2027 18:02\n\nTo: Amber\n\nSubject: Day 3",
    "Subject: Day 3\nFrom: nomic@example.net\nTo: amber@example.com",
    "_____________\nFrom: Nomic\nSent: Tuesday\nTo: Amber",
    "Begin forwarded message:\n\nFrom: Bronze <bronze@example.com>\nDate: 4 May 2027",
]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("mark", ["", "> "])
@pytest.mark.parametrize("introduction", INTRODUCTIONS)
def test_a_reply_above_a_quote(introduction, mark, gap):
    assert own(incoming(f"{MOVE}{gap}{introduction}{gap}{mark}{OLD}\n{mark}\n{mark}{OLD}")) == [MOVE]


@pytest.mark.parametrize("introduction", INTRODUCTIONS)
def test_a_reply_inside_and_below_a_marked_quote(introduction):
    assert own(incoming(f"{introduction}\n> {OLD}\n{MOVE}\n>> {OLD}\n\n{MOVE}")) == [MOVE, MOVE]


@pytest.mark.parametrize(
    "above", ["Bronze wrote:\n[...]\n> {}", "Bronze wrote:\nBS> {}", "-- \nAmber\n\nBronze wrote:\n> {}"]
)
def test_a_reply_below_a_trimmed_quote_or_a_signature(above):
    assert own(incoming(f"{above.format(OLD)}\n\n{MOVE}")) == [MOVE]


@pytest.mark.parametrize(
    "tail",
    [
        *("-- \nAmber", "--\nAmber", "Sent from my Fairphone", "Von meinem iPad gesendet", "Get Outlook for iOS"),
        *("Envoyé depuis mon mobile", f"Bronze, May 4, 2027, 18:02 CET\n\n{OLD}"),
    ],
)
def test_signatures_and_footers(tail):
    assert own(incoming(f"{MOVE}\n\n{tail}")) == [MOVE]


@pytest.mark.parametrize(
    "text",
    [
        "The judge wrote:\nnothing at all",
        "Amber: add address amber@example.net\nAsh: buy cosh",
        "Comment: See you at 10:00 on 4/5/27\nDecision: Accepted",
        "Cost: 3 Groats\nUses: 2\nOwner: anyone",
        "Write to me@example.com if you like.",
        "Since the Day closes at 18:00, here is what I do:\nbonk Birch",
        "From 1 May 2027, each Day closes at 18:00, as follows:\nslowly",
        "--- My moves ---\nbonk Birch\n=== Day 3 ===\nbuy dog",
        "Whenever a player writes:\nhats",
        "propose Curfew\nIt starts at:\n1 May 2027 09:30\nNobody may Bonk after.\nGold> Silver",
        "A letter counts if it is\nsent from the player's own house.",
        "Prices:\n-- a hat is 3\n---\nWindows may not be broken by any player on any Day.",
    ],
)
def test_ordinary_writing_is_not_taken_for_a_quote(text):
    assert own(incoming(text)) == text.split("\n")


@pytest.mark.parametrize(
    "page",
    [
        (
            f'<div>{MOVE}</div><div class="gmail_quote"><div class="gmail_attr">'
            f"Earlier:</div><blockquote>{OLD}</blockquote></div>"
        ),
        f'<blockquote type="cite">{OLD}<blockquote>{OLD}</blockquote></blockquote><p>{MOVE}',
        f'<p>{MOVE}</p><hr><div id="divRplyFwdMsg"><b>Fra:</b> Nomic</div><div>{OLD}</div>',
        f'{MOVE}<div class="yahoo_quoted"><div>Earlier</div><div>{OLD}</div></div>',
        f'{MOVE}<div class="gmail_quote">Forwarded<br>{OLD}</div>',
        (
            f'<blockquote style="margin:0 0 0 40px;border:none">{MOVE}</blockquote>'
            f'<div class="gmail_signature">{OLD}</div>'
        ),
        (
            f'<title>{OLD}</title><!-- {OLD} --><div style="display: none">{OLD}</div>'
            f"<s>{OLD}</s>Ash:&nbsp;<i>Bonk</i>\nBirch"
        ),
        "<div>" * 3000 + MOVE,
        f'{MOVE}<div class="gmail_quote">{OLD}<div class="gmail_quote"><blockquote>Older</blockquote></div></div>',
        f'<blockquote style="border:none;border-left:solid #CCC 1pt">{OLD}</blockquote><p>{MOVE}',
        f'<div style="border-left:2px solid #CCC">{OLD}</div>{MOVE}',
        f'<hr id="zwchr"><blockquote>{OLD}</blockquote>{MOVE}',
        f'<div class="gmail_quote"><div><blockquote>{OLD}</blockquote></div><div>{MOVE}</div></div>',
    ],
    ids=range(13),
)
def test_html(page):
    assert own(incoming(page, Content_Type="text/html")) == [MOVE]


def test_a_signature_with_a_motto_is_still_a_signature():
    assert own(incoming(f"Hello\n\n-- \nAmber\n> Seize the Day\n{OLD}")) == ["Hello"]


def test_html_keeps_lists_and_indentation():
    page = "<ol><li>bow</li><li>kneel</li></ol><div>&nbsp; &nbsp; pass</div><pre>if x:\n  y</pre>"
    assert [line.text for line in incoming(page, Content_Type="text/html").lines] == [
        "1. bow",
        "2. kneel",
        "    pass",
        "if x:",
        "  y",
    ]


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("“Zoë”", "cp1252", "iso-8859-1"),
        ("Zoë", "utf-8", "us-ascii"),
        ("ทุกคนสวมหมวก", "cp874", "windows-874"),
        ("帽子をかぶる。", "cp932", "windows-31j"),
        ("全員が帽子。", "iso-2022-jp", "us-ascii"),
        ("Zoë", "utf-16", "utf-8"),
        ("Zoë buys a hat.", "utf-16-le", "x-unknown"),
        ("雪の女王", "iso-2022-jp", "ISO-2022-JP"),
        ("Привет", "koi8-r", "koi8-r"),
        ("Zoe", "ascii", "rot13"),
    ],
)
def test_charsets_right_and_wrong(text, codec, label):
    headers = {"Content_Type": f"text/plain; charset={label}", "Content_Transfer_Encoding": "base64"}
    assert own(incoming(base64.encodebytes(text.encode(codec)), **headers)) == [text]


def test_flowed_text_and_inline_pgp():
    flowed = incoming("Ash: Bonk Bi \r\nrch\r\n> old \r\n> text", Content_Type="text/plain; format=flowed; delsp=yes")
    signed = incoming(
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{MOVE}\n-----BEGIN PGP SIGNATURE-----\n{OLD}"
    )
    assert own(flowed) == own(signed) == [MOVE]


def multipart(subtype, *parts):
    return incoming(
        "".join(f"--x\n{part}\n" for part in parts) + "--x--", Content_Type=f"multipart/{subtype}; boundary=x"
    )


def test_attachments_are_never_words_but_a_script_is_kept():
    mail = multipart(
        "mixed",
        f"\n{MOVE}",
        f"Content-Disposition: attachment; filename=notes.txt\n\n{OLD}",
        f"Content-Type: message/rfc822\n\nSubject: x\n\n{OLD}",
        'Content-Type: application/octet-stream; name="Rule.PY"\n\nx = 1',
    )
    assert own(mail) == [MOVE] and mail.scripts == ["x = 1"]


def test_html_is_preferred_where_the_plain_part_lost_its_quote_marks():
    html = f"Content-Type: text/html\n\n{MOVE}<blockquote>{OLD}</blockquote>"
    assert own(multipart("alternative", f"\n{MOVE}\n{OLD}", html)) == [MOVE]


@pytest.mark.parametrize("plain", [f"Hello,{MOVE}", f"Hello,\n{MOVE}&nbsp;"])
def test_html_is_preferred_where_the_plain_part_was_made_badly(plain):
    html = f"Content-Type: text/html\n\n<div>Hello,</div><div dir=auto>{MOVE}&nbsp;</div>"
    assert own(multipart("alternative", f"\n{plain}", html)) == ["Hello,", MOVE]


@pytest.mark.parametrize(
    "subject",
    ["Out of office next week, so here is my move", "Delivery failed? Again", "Proposal: Leave (out of office)"],
)
def test_a_person_may_write_of_being_away(subject):
    assert not first_hit(incoming(MOVE, Subject=subject))


@pytest.mark.parametrize(
    ("headers", "check"),
    [
        ({"Auto_Submitted": "auto-replied; owner-email=x"}, "Auto-Submitted header"),
        ({"Precedence": "bulk"}, "bulk precedence"),
        ({"Return_Path": "<>"}, "empty return path"),
        ({"X_Autoreply": "yes"}, "auto-responder's header"),
        ({"From": "no-reply@example.com"}, "no-reply address"),
        ({"From": "Mail Delivery System <mta@example.com>"}, "mail server's name"),
        ({"From": US}, "our own mail"),
        ({"From": "a@example.com, b@example.com"}, "no single sender"),
        ({"Subject": "Automatic reply: Day 3"}, "auto-responder's subject"),
        ({"Subject": "Out of office until 5 May"}, "auto-responder's subject"),
        ({"Subject": "Re: Day 3 (Out of office)"}, "auto-responder's subject"),
        ({"Subject": "Amber Smith is out of the office."}, "auto-responder's subject"),
        ({"Content_Type": "multipart/report; report-type=disposition-notification"}, "delivery or read report"),
        ({"Auto_Submitted": "no"}, ""),
    ],
)
def test_screening_names_the_check_that_hit(headers, check):
    assert first_hit(incoming(MOVE, **headers)) == check


def test_keys_and_unstorable_characters_are_struck_out():
    key = "k9" + "a2" * 9
    mail = incoming(
        f"to game+{key.upper()}@example.org\0", Subject=f"Hi [{key}]", From="=?utf-8?q?Zo=C3=AB?= <Z@Example.com>"
    )
    assert (own(mail), mail.subject, mail.keys, mail.name, mail.sender) == (
        [f"to {US}"],
        "Hi",
        [key],
        "Zoë",
        "z@example.com",
    )


@pytest.mark.parametrize(
    ("body", "headers", "limit"),
    [
        ("x\n" * 30_000, {}, "20,000 lines"),
        ("<b>" * 40_000, {"Content_Type": "text/html"}, "tags"),
        ("--x\n\n" * 500, {"Content_Type": "multipart/mixed; boundary=x"}, "200 parts"),
        ("Content-Type: message/rfc822\n\n" * 2000, {"Content_Type": "message/rfc822"}, "nested"),
        ("", {"X_Long": "x" * 300_000}, "headers"),
    ],
    ids=range(5),
)
def test_limits_are_named(body, headers, limit):
    mail = incoming(body, **headers)
    assert limit in mail.too_much and mail.sender == "amber@example.com"


PIECES = b"""From: |To: |Subject: |=?utf-8?b?|=?x?q?\xff?=|Content-Type: |multipart/mixed; boundary=x|text/html
|; charset=|utf-7|; name*=|''%|a@b.cd|<|>|(|"|--x|\r\n|\n|\0|Content-Transfer-Encoding: |base64|uuencode
|+2AA-|<li>|</ol>|wrote:|12:00""".split(b"|")


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=30))
def test_no_bytes_crash_the_reader_or_leave_anything_unstorable(pieces):
    mail = read_mail(b"From: a@b.cd\n" + b"".join(pieces), GameAddress(US))
    said = "".join([mail.subject, mail.name, mail.digest, *(line.text for line in mail.lines)])
    assert b"\0" not in said.encode()
