"""An operator's own templates, when they are faulty."""

import pytest

from mailnomic.files import DATA
from tests.support import peers
from tests.support.club import body

UNLOADABLE = [b"Hail.\n{% if %}", b"Hail.\nCaf\xe9", b"Hail.\n{{ name | nonesuch }}"]
UNRENDERABLE = [b"Hail.\n{{ nothing.here }}", b'Hail.\n{{ "a" + 1 }}', b'Hail.\n{% include "none.txt" %}']


def override(folder, name, content):
    file = folder / "templates" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file


@pytest.mark.parametrize("content", UNLOADABLE + UNRENDERABLE)
def test_ours_stands_in_and_the_log_says_so_once(tmp_path, new_club, caplog, content):
    file = override(tmp_path / "club0", "mail/receipt.txt", content)
    assert "Birch" in body(new_club().seat().say("Amber", "Ash: give 1 groat to Birch"))
    assert caplog.text.count(f"{file} has a mistake on line 2") == 1


@pytest.mark.parametrize(("name", "content"), [("mail/parts.txt", b""), ("site/index.html", b"{{ game.emperor }}")])
def test_one_from_an_earlier_release_is_reported_and_stops_nothing(run, club, caplog, name, content):
    file = override(club.folder, name, content)
    run("-c", club.folder, "publish")
    assert f"{file} no longer fits" in caplog.text and "Day 1" in (club.folder / "site/index.html").read_text()


def test_the_day_closes_and_the_site_is_written(run, club, caplog):
    files = [override(club.folder, name, UNRENDERABLE[1]) for name in ("mail/results.txt", "site/base.html")]
    run("-c", club.folder, "close-day")
    run("-c", club.folder, "publish")
    assert club.mail_to("Amber", "Day 1") and "Ash" in (club.folder / "site/scores.html").read_text()
    assert all(f"{file} has a mistake on line 2" in caplog.text for file in files)


@pytest.mark.parametrize("content", UNLOADABLE)
@pytest.mark.parametrize("command", ["serve", "doctor"])
def test_syntax_and_encoding_are_checked_beforehand(run, new_club, relay, caplog, command, content):
    with peers.name_server({}) as nameserver:
        # The port is taken, so that serve ends whatever happens.
        folder = new_club(web__port=relay.port, auth__nameserver=nameserver).folder
        file = override(folder, "site/index.html", content)
        assert f"{file} has a mistake on line 2" in run("-c", folder, command, status=1) + caplog.text


def test_copies_of_ours_and_stray_files_pass(run, new_club):
    with peers.name_server({}) as nameserver:
        folder = new_club(auth__nameserver=nameserver).folder
        for file in (DATA / "templates").glob("*/*"):
            override(folder, file.relative_to(DATA / "templates"), file.read_bytes())
        for name in (".DS_Store", "mail/._receipt.txt", "mail/receipt.txt~", "site/logo.png"):
            override(folder, name, b"\xff")
        run("-c", folder, "doctor")
