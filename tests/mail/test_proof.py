import base64
import email.policy
import subprocess

import dkim
import pytest

from mailnomic.inbound.intake import Deferred
from mailnomic.mail.composing import Signer
from tests.support.club import GAME
from tests.support.peers import name_server

SIGNED = [b"from", b"to", b"subject", b"date", b"message-id"]


@pytest.fixture(scope="module")
def pair():
    private = subprocess.check_output(["openssl", "genrsa", "2048"])
    public = subprocess.check_output(["openssl", "pkey", "-pubout", "-outform", "DER"], input=private)
    return private, "v=DKIM1; p=" + base64.b64encode(public).decode()


@pytest.fixture
def signing(new_club, pair):
    records = {
        "a._domainkey.example.com": pair[1],
        "a._domainkey.example.net": pair[1],
        "a._domainkey.ample.com": pair[1],
        "down._domainkey.example.com": None,
    }
    with name_server(records) as address:
        club = new_club(auth__nameserver=address, auth__trusted_authserv_id="mx.example.org")

        def sign(raw, selector=b"a", domain=b"example.com", include_headers=SIGNED, **how):
            return dkim.sign(raw, selector, domain, pair[0], include_headers=include_headers, **how) + raw

        yield club, club.write("Amber", "join", to=GAME).as_bytes(policy=email.policy.SMTP), sign


@pytest.mark.parametrize(
    ("treat", "result"),
    [
        (lambda raw, sign: sign(raw), "ok"),
        (lambda raw, sign: sign(sign(raw), domain=b"example.net"), "ok"),
        (lambda raw, sign: sign(raw, length=True), "ok"),
        (lambda raw, sign: sign(raw, length=True) + b"status\r\n", "held"),
        (lambda raw, sign: sign(raw, domain=b"example.net"), "held"),
        (lambda raw, sign: sign(raw, domain=b"ample.com"), "held"),
        (lambda raw, sign: sign(raw, selector=b"unknown"), "held"),
        (lambda raw, sign: sign(raw, include_headers=[b"from", b"to", b"date"]), "held"),
        (lambda raw, sign: b"Subject: leave the game\r\n" + sign(raw), "held"),
        (lambda raw, sign: f"Cc: {GAME}\r\n".encode() + sign(raw.replace(b"To: game@", b"To: pal@")), "held"),
        (lambda raw, sign: b"DKIM-Signature: nonsense\r\n" + raw, "held"),
        (
            lambda raw, sign: (
                b"Authentication-Results: mx.example.org; dmarc=pass (p=NONE) header.from=example.com\r\n" + raw
            ),
            "ok",
        ),
        (
            lambda raw, sign: (
                b"Authentication-Results: mx.example.org; dmarc=fail (dmarc=pass) header.from=example.com\r\n" + raw
            ),
            "held",
        ),
        (
            lambda raw, sign: b"Authentication-Results: mx.example.net; dmarc=pass header.from=example.com\r\n" + raw,
            "held",
        ),
    ],
)
def test_what_proves_a_sender(signing, treat, result):
    club, raw, sign = signing
    assert club.post(treat(raw, sign)).result == result


def test_an_old_signature_proves_nothing(signing):
    club, raw, sign = signing
    club.clock.offset = 4 * 86400
    assert club.post(sign(raw)).result == "held"


def test_a_signed_mail_cannot_be_replayed_with_what_the_signature_lets_change(signing):
    club, raw, sign = signing
    signed = sign(raw, include_headers=SIGNED[:4], canonicalize=(b"relaxed", b"relaxed"))
    assert club.post(signed).result == "ok"
    assert club.post(signed.replace(b"Message-ID: <", b"Message-ID: <x").replace(b"join", b"join  ")) is None


def test_trouble_with_dns_defers_the_mail(signing):
    club, raw, sign = signing
    with pytest.raises(Deferred):
        club.post(sign(raw, selector=b"down"))


def test_our_own_signature_verifies(new_club, pair):
    raw = Signer("example.org", "a", pair[0]).sign(new_club().collect()[0])
    assert dkim.verify(raw, dnsfunc=lambda name, timeout: pair[1].encode())
