"""How rules in English are read. The cookbook's tests play more of them."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import english
from mailnomic.english import printing, tree
from mailnomic.english.vocabulary import Vocabulary
from tests.support.table import Table

CORPUS = Path(english.__file__).with_name("corpus")


@pytest.fixture(scope="module")
def game():
    g = Table()
    g.play("declare item Hat price 2", "declare counter Luck", "declare title Hero", "declare currency Pearls")
    return g.game


def read(game, text):
    return game.english.read(game, text)["sentences"]


@pytest.mark.parametrize(
    "text",
    [
        "When a player Bonks a player, it loses 1 Groat.",
        "At dawn, each player who has a Hat or 2 Luck and 3 Groats gains 1 Groat.",
        "At dawn, each player gains 1 Groat, except on Sundays.",
        "At dawn, each player gains 1 Groat. This does not apply to the virtuous.",
        "A player must bow before Bonking.",
        "A Player may Bonk up to twice per Day.",  # Rule 14 allows one, and a looser limit would change nothing
    ],
)
def test_what_might_be_misread_is_left_to_people(game, text):
    assert all(each["clauses"] is None for each in read(game, text))


def test_two_readings_are_both_offered_and_each_can_be_read(game):
    (sentence,) = read(game, "When a player Bonks a player, it loses 1 Groat.")
    first, second = (read(game, offer)[0]["clauses"] for offer in sentence["offers"])
    assert first and second and first != second


def test_to_receive_a_fine_is_to_lose(game):
    fined, plain = (read(game, f"At dawn, each player {how} 2 Groats.")[0] for how in ("receives a fine of", "loses"))
    assert fined["clauses"] and fined["clauses"] == plain["clauses"]


def test_a_sentence_that_goes_on_from_an_unread_one_says_so(game):
    _, second = read(game, "A player may pay 1 Groat on Sundays to beg. If they have no Groats they gain 2 Groats.")
    assert second["clauses"] is None and "sentence before" in second["why"]


def test_it_says_which_words_stopped_it(game):
    (sentence,) = read(game, "At dawn, each player cheerfully gains 1 Groat.")
    assert "cheerfully" in sentence["why"] and sentence["offers"][0] == "At dawn, each player gains 1 Groat."


def test_only_the_start_of_a_long_text_is_read(game):
    sentences = read(game, " ".join(f"At dawn, each player who has {n} Hats gains 1 Groat." for n in range(2, 390)))
    assert sentences[0]["clauses"] and "first 300 words" in sentences[-1]["why"]


NUMBERS, KINDS = st.integers(2, 30), st.sampled_from(["Groats", "Hat", "Luck", "Pearls"])


def conditions(who):
    held = st.builds(
        lambda test, kind, n: ["compare", test, ["count", who, kind], n],
        st.sampled_from(["at_least", "fewer_than", "exactly"]),
        KINDS,
        NUMBERS,
    )
    simple = held | st.sampled_from(
        [["awake", who], ["not", ["awake", who]], tree.has(who, "Hero"), ["most", who, "Luck", False]]
    )
    return simple | st.builds(lambda joint, a, b: [joint, a, b], st.sampled_from(["and", "or"]), simple, simple)


def acts(who):
    amounts = NUMBERS | st.builds(lambda n: ["roll", 1, n], NUMBERS) | st.just(["times", 2, ["count", who, "Hero"]])
    act = st.builds(lambda verb, amount, kind: [verb, amount, kind], st.sampled_from(["gain", "lose"]), amounts, KINDS)
    return st.lists(act | st.sampled_from([["win"], ["gain", 1, "Hero"]]), min_size=1, max_size=2)


def statements(who, inner):
    return st.builds(lambda whom, own: [["do", whom, None, own, []]], who, acts(inner))


EACH = st.builds(lambda condition: ["each", condition], st.none() | conditions("self"))
OWN, MAYBE = statements(st.just("player"), "player"), st.none() | conditions("player")
EVENTS = st.sampled_from([["deed", "Bonk"], ["deed", "make a proposal"], ["judged", ["accepted"]], ["gain", "Luck"]])
DEEDS = st.sampled_from(["Bonk", "make a proposal", "rob"])
CLAUSES = st.one_of(
    st.tuples(st.just("when"), st.sampled_from([["dawn"], ["dusk"]]), st.none(), statements(EACH, "self"), st.none()),
    st.tuples(st.just("when"), EVENTS, MAYBE, OWN, st.none()),
    st.tuples(st.just("as_soon_as"), conditions("player"), OWN, st.none()),
    st.tuples(st.just("once"), statements(EACH, "self")),
    st.tuples(st.just("ban"), DEEDS, MAYBE),
    st.tuples(st.just("limit"), DEEDS, MAYBE, NUMBERS, st.sampled_from(["day", "game", 3])),
    st.tuples(st.just("cap"), KINDS, NUMBERS, st.none()),
    st.tuples(st.just("move"), st.just("pray"), st.none(), MAYBE, OWN),
    st.tuples(st.just("price"), st.just("Hat"), NUMBERS, st.sampled_from(["Groats", "Pearls"])),
).map(list)


@settings(max_examples=150)
@given(CLAUSES)
def test_the_print_of_a_tree_reads_back_as_that_tree(game, clause):
    (printed,) = printing.sentences(Vocabulary(game), [clause])
    assert read(game, printed)[0]["clauses"] == [clause], printed


@pytest.mark.parametrize("file", sorted(CORPUS.glob("rules-*.json")), ids=lambda file: file.stem)
def test_no_rule_in_the_corpus_is_misread(file):
    cases = json.loads(file.read_text())[::4]
    assert [case["text"] for case in cases if english.judge(case)[0] == english.MISREAD] == []
