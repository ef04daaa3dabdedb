"""Fails the Nth storage operation, for every N, and checks that the work happened wholly or not at all."""

import itertools
import sqlite3

import psycopg
import pytest

from mailnomic.cli import operating
from mailnomic.inbound.intake import Deferred
from mailnomic.server.dispatcher import Dispatcher
from mailnomic.store.database import StorageError
from mailnomic.store.outbox import Outbox


class Saboteur:
    """An operation may fail before it is done, or after: a commit can succeed and its answer be lost."""

    def __init__(self):
        self.fuse, self.after = None, False

    def wrap(self, method, error):
        def sabotaged(*args, **options):
            if self.fuse is not None:
                self.fuse -= 1
            if self.fuse != 0:
                return method(*args, **options)
            if self.after:
                method(*args, **options)
            raise error("disk I/O error")

        return sabotaged

    def each_failure(self, attempt):
        """Calls `attempt` once for each, until one gets through untouched."""
        for count, self.after in ((count, after) for count in itertools.count(1) for after in (False, True)):
            self.count, self.fuse = count, None
            attempt()
            if self.survived:
                break
        return count

    def __enter__(self):
        self.fuse = self.count

    def __exit__(self, kind, error, trace):
        self.survived, self.fuse = self.fuse > 0, None
        return isinstance(error, StorageError)


@pytest.fixture
def saboteur(monkeypatch):
    it, connect = Saboteur(), sqlite3.connect

    class Cursor(sqlite3.Cursor):
        execute = it.wrap(sqlite3.Cursor.execute, sqlite3.OperationalError)
        executemany = it.wrap(sqlite3.Cursor.executemany, sqlite3.OperationalError)

    class Connection(sqlite3.Connection):
        commit = it.wrap(sqlite3.Connection.commit, sqlite3.OperationalError)

        def cursor(self):
            return super().cursor(Cursor)

    monkeypatch.setattr(sqlite3, "connect", lambda *args, **options: connect(*args, factory=Connection, **options))
    for owner, name in ((psycopg.Cursor, "execute"), (psycopg.Cursor, "executemany"), (psycopg.Connection, "commit")):
        monkeypatch.setattr(owner, name, it.wrap(getattr(owner, name), psycopg.OperationalError))
    return it


@pytest.fixture
def club(saboteur, new_club, database_url):
    club = new_club(database__url=database_url, limits__mails_per_hour=999).seat()
    club.play("set win.groats 9999", "award Ash 500 groats", "grant Cedar dog")
    yield club
    assert club.verify() == []


def test_a_move_happens_wholly_or_not_at_all(club, saboteur):
    def attempt():
        before, mail, fate = club["Birch"].score, club.write("Amber", "Ash: give 1 groat to Birch"), None
        with saboteur:
            fate = club.post(mail)
        happened = club["Birch"].score - before
        assert len(club.answers_to(mail)) == happened and (happened or isinstance(fate, Deferred))
        club.post(mail)
        assert (club["Birch"].score - before, len(club.answers_to(mail))) == (1, 1)

    assert saboteur.each_failure(attempt) > 10


def test_a_close_happens_wholly_or_not_at_all(club, saboteur):
    def attempt():
        day, before = club.game.day, club["Cedar"].score
        with saboteur:
            operating.close_day(club.service)
        closed = club.game.day - day
        assert len(club.mail_to(None, f"Day {day}:")) == 5 * closed and (club["Cedar"].score > before) == closed

    assert saboteur.each_failure(attempt) > 10


def test_a_send_may_be_repeated_but_is_never_lost(club, saboteur):
    def drain():
        dispatcher = Dispatcher(club.service)
        while not dispatcher.step():
            pass
        dispatcher.finish()

    def attempt():
        club.post(club.write("Amber", "status", to=private))
        sent = len(list(maildir.glob("*")))
        with saboteur:
            drain()
        club.clock.offset += 60
        drain()
        with club.service.locked() as connection:
            assert len(list(maildir.glob("*"))) == sent + 1 and Outbox(connection).everything() == []

    private, maildir = club.private("Amber"), club.folder / "outbox/new"
    assert saboteur.each_failure(attempt) > 5


def test_a_locked_database_defers_mail(new_club, monkeypatch):
    monkeypatch.setattr("mailnomic.store.database.LOCK_SECONDS", 0.1)
    club = new_club()
    mail, other = club.write("Imogen", "close day"), sqlite3.connect(club.folder / "game.db")
    other.execute("BEGIN IMMEDIATE")
    assert isinstance(club.post(mail), Deferred)
    other.close()
    club.send(mail)


def test_a_vanished_database_defers_mail_until_it_is_back(new_club):
    club = new_club()
    mail, file = club.write("Imogen", "close day"), club.folder / "game.db"
    file.rename(club.folder / "away")
    assert isinstance(club.post(mail), Deferred) and not file.exists()
    (club.folder / "away").rename(file)
    club.send(mail)
    assert club.game.day == 2
