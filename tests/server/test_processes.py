"""Real `serve` processes: killed, short of disk, and sharing a database."""

import os
import resource
import smtplib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.support.peers import eventually, is_listening, spare_port


@pytest.fixture
def serve():
    running = []

    def serve(live, port=None):
        port = port or live.service.config.smtp.port
        ports = {"MAILNOMIC_SMTP__PORT": str(port), "MAILNOMIC_WEB__PORT": str(spare_port())}
        running.append(
            subprocess.Popen([sys.executable, "-m", "mailnomic", "-c", live.folder, "serve"], env=os.environ | ports)
        )
        eventually(lambda: is_listening(port), 60)
        return running[-1]

    yield serve
    for process in running:
        process.kill()
        process.wait()


def hand_over(mail, port):
    """As a mail server does: again and again, until it hears 250."""

    def attempt():
        with suppress(OSError), smtplib.SMTP("127.0.0.1", port, "localhost", 30) as smtp:
            return not smtp.send_message(mail)

    eventually(attempt, 90)


def points(live, count):
    return [live.write("Amber", f"Ash: point of order Number {number}") for number in range(count)]


def assert_each_acted_once(live, mails):
    eventually(
        lambda: len({m["In-Reply-To"] for m in live.mail_to("Amber")} & {m["Message-ID"] for m in mails}) == len(mails),
        60,
    )
    assert sorted(each.title for each in live.game.state.submissions.values()) == sorted(
        f"Number {n}" for n in range(len(mails))
    )
    assert live.verify() == []


def test_kill_9_loses_nothing_and_repeats_nothing(new_live, serve):
    live = new_live()
    process, port = serve(live), live.service.config.smtp.port
    mails = points(live.welcomed().seat(), 45)
    with ThreadPoolExecutor(3) as pool:
        sending = [pool.submit(hand_over, mail, port) for mail in mails]
        for moment in (5, 20, 35):
            sending[moment].result()
            process.kill()
            process.wait()
            process = serve(live)
    assert_each_acted_once(live, mails)
    process.terminate()
    assert process.wait(30) == 0


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit another process")
def test_a_full_disk_defers_mail(new_live, serve):
    live = new_live()
    process = serve(live)
    mail = live.welcomed().write("Imogen", "close day")
    room = resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
    with pytest.raises(smtplib.SMTPDataError, match="451"):
        live.post(mail)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, room)
    live.send(mail)
    assert live.game.day == 2 and live.verify() == []


def test_servers_share_a_game_and_either_may_die(new_live, new_postgresql, serve):
    live = new_live(database__url=new_postgresql())
    ports = [live.service.config.smtp.port, spare_port()]
    first, _ = (serve(live, port) for port in ports)
    mails = points(live.welcomed().seat(), 21)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda pair: hand_over(*pair), [(mail, port) for mail in mails[:20] for port in ports]))
    assert_each_acted_once(live, mails[:20])
    assert all(len(live.answers_to(mail)) == 1 for mail in mails[:20])
    first.kill()
    hand_over(mails[20], ports[1])
    assert_each_acted_once(live, mails)
