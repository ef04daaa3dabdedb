import email.policy
import logging
import smtplib
import socket
import ssl

import pytest

from mailnomic.server import listener
from tests.support.club import GAME, body
from tests.support.peers import eventually


def test_a_move_can_be_followed_in_the_log_from_arrival_to_receipt(live, caplog):
    caplog.set_level(logging.INFO, "mailnomic")
    mail = live.write("Amber", "Ash: propose Dots\n.\n..two\nend")
    receipt = live.send(mail)
    assert live.get("api/state").json()["submissions"][0]["text"] == ".\n..two"
    (arrival,) = [line for line in caplog.messages if mail["Message-ID"] in line]
    assert receipt["Message-ID"] in arrival and eventually(lambda: f"sent {receipt['Message-ID']}" in caplog.text)
    assert "k9" not in caplog.text and "| .\n| ..two" in body(eventually(lambda: live.mail_to("Imogen", "P1"))[0])


@pytest.mark.parametrize(
    "text", [b"", b"a\r\n", b"\r\n", b"..\r\n", b"a\n.\nb\n.\r\nc\r\n", b"x" * 70_000 + b".\r\n"], ids=range(6)
)
def test_a_mail_ends_at_its_closing_dot_and_nowhere_else(new_live, text):
    with new_live().start().smtp() as smtp:
        smtp.send(f"HELO x\r\nMAIL FROM:<a@b.cd>\r\nRCPT TO:<{GAME}>\r\nDATA\r\n".encode() + text + b".\r\nQUIT\r\n")
        assert [smtp.getreply()[0] for _ in range(6)] == [250, 250, 250, 354, 250, 221]


def test_refusals_leave_the_connection_usable(live):
    with live.smtp() as smtp:
        with pytest.raises(smtplib.SMTPRecipientsRefused):
            smtp.sendmail("a@example.com", ["game@example.org.example.net"], b"")
        for monster in (b"x" * 10_000_001, b"A: b\r\n" * 50_000):
            with pytest.raises(smtplib.SMTPResponseException) as refusal:
                smtp.sendmail("a@example.com", [GAME], monster)
            assert refusal.value.smtp_code == 552
        assert (smtp.mail(""), smtp.rcpt(GAME), smtp.data(b"x" * 10_000_001))[2][0] == 552
        smtp.sendmail("a@example.com", [GAME], b"")
        mail = live.write("Amber", "status")
        smtp.sendmail("a@example.com", [mail["To"]], bytes(mail) + b"y" * 200_000)
    assert live.receipt_for(mail)


def test_idlers_make_way_and_slow_clients_are_dropped(new_live, monkeypatch):
    monkeypatch.setattr(listener, "MAX_CONNECTIONS", 3)
    monkeypatch.setattr(listener, "COMMAND_SECONDS", 2)
    live = new_live().start().welcomed()
    idlers = [socket.create_connection(("127.0.0.1", live.service.config.smtp.port), 20) for _ in range(3)]
    idlers[2].sendall(f"HELO x\r\nMAIL FROM:<a@b.cd>\r\nRCPT TO:<{GAME}>\r\nDATA\r\nnever ending".encode())
    live.play("close day")
    heard = [idler.makefile("rb").read() for idler in idlers]
    assert b"421 " in heard[0] and heard[2].splitlines()[-1].startswith(b"354")
    assert eventually(lambda: live.server._listener.buffered == 0 and not live.server._listener.sessions)


def test_starttls(new_live, authority):
    live = new_live(smtp__certificate=authority.pem_file).start().welcomed()
    mail = live.write("Imogen", "close day")
    with live.smtp() as smtp:
        smtp.starttls(context=ssl.create_default_context(cafile=authority.ca_file))
        smtp.sendmail("a@example.com", [mail["To"]], mail.as_bytes(policy=email.policy.SMTP))
    assert live.game.day == 2


def test_a_stuck_outbox_or_schedule_shows_in_healthz(new_live, relay):
    relay.replies = {"MAIL": "451 Not now"}
    live = new_live(day__schedule="every 1 hours").start()
    assert (
        eventually(lambda: live.get("healthz").json()["outbox"] == "troubled")
        and live.get("healthz").status_code == 200
    )
    live.server.loops["schedule"].step = lambda: 1
    live.clock.offset = 7200
    report = live.get("healthz")
    assert (report.status_code, report.json()["outbox"], report.json()["schedule"]) == (503, "stuck", "stuck")
