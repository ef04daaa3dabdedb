"""What must hold of the site after any play."""

import re
import shutil
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from mailnomic.notices import views
from mailnomic.site.publisher import Publisher
from tests.support.club import Club

PUBLIC = [
    ("Amber", "Ash: propose Notion {n}\nAny player may buy a Hat for {n} Groats.\nend"),
    ("Bronze", "I propose that custom {n} is admired."),
    ("Coral", "Cedar: point of order Why {n}?"),
    ("Coral", "comment on P{n}: Hm, {n}."),
    ("Amber", "say: Number {n}."),
    ("Amber", "Ash: give 1 groat to Birch"),
    ("Bronze", "buy dog"),
    ("Imogen", "award Birch {n} groats"),
    ("Imogen", "set dog.price {n}"),
]
LAW = ["accept P{n} and enforce it", "reject P{n}: No.", "close day", "close day", "undo", "reopen P{n}"]
LAW += ["proclaim repealing rule 1{n}", "rename Ash to Aspen{n}", "strike remark {n}", "expel Coral", "knock out Birch"]
LAW += ["proclaim amending rule 14\nAlso {n}.\nend", "exalt Alder", "declare Amber winner", "begin next game"]


def moves(choices, most):
    move = st.builds(lambda move, n: (move[0], move[1].format(n=n)), st.sampled_from(choices), st.integers(1, 4))
    return st.lists(move, min_size=most // 2, max_size=most)


@contextmanager
def a_club():
    with tempfile.TemporaryDirectory() as folder:
        club = Club(Path(folder)).seat()
        with closing(club.service):
            yield club


def make(club, person, text):
    if club.person(person) and not club.person(person).left_on:
        club.post(club.write(person, text))


def files(club):
    folder = club.folder / "site"
    return {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*.*")}


@settings(max_examples=8)
@given(moves([*PUBLIC, *(("Imogen", line) for line in LAW)], 30))
def test_the_site_as_kept_up_is_the_site_published_afresh_and_no_link_is_broken(played):
    with a_club() as club:
        publisher = Publisher(club.service)
        for move in played:
            make(club, *move)
            publisher.publish()
        kept = files(club)
        shutil.rmtree(club.folder / "site")
        Publisher(club.service).publish()
        assert files(club) == kept
        for name, text in kept.items():
            for path, anchor in re.findall(r'(?:href|src)="([^"#:?]*)(?:#([\w-]+))?"', text):
                target = (club.folder / "site" / name).parent / (path or Path(name).name)
                assert f'id="{anchor}"' in target.read_text() if anchor else target.exists(), f"{name}: {path}#{anchor}"


SECRETS = [
    ("Imogen", "accept P{n}: Yes {n}."),
    ("Imogen", "reject P{n}: No {n}."),
    ("Amber", "tell Bronze: Between us, {n}."),
    ("Coral", "digest on"),
    ("Imogen", "try\nclose day"),
    ("Amber", "try\nroll 2d6"),
    ("Bronze", "status\nnonsense {n}"),
]


@settings(max_examples=6)
@given(moves(PUBLIC[2:], 10), moves(SECRETS, 16), st.randoms(use_true_random=False))
def test_what_is_sealed_or_private_changes_nothing_public(public, secret, random):
    outputs = []
    for hidden in ([], secret):
        played = list(public)
        for move in hidden:
            played.insert(random.randint(0, len(played)), move)
        with a_club() as club:
            club.play(*(f"{name}: propose Notion" for name in ("Ash", "Alder", "Birch", "Beech")))
            publisher = Publisher(club.service)
            for move in played:
                make(club, *move)
                publisher.publish()
            untimed = {name: re.sub(r"\d\d:\d\d(:\d\d)?|mailnomic/\d+", "", text) for name, text in files(club).items()}
            outputs.append((untimed, views.public_state(club.game)))
    assert outputs[0] == outputs[1]
