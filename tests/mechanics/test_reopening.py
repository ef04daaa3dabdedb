"""Reopening takes back one proposal's part in the law, however later ones have built on it."""

from itertools import permutations

import pytest


def enact(g, text, how=""):
    g.play(f"Ash: propose Notion\n{text}\nend")
    g.play(f"accept {max(g.game.state.submissions)} {how}", "close day")


def in_force(g, number):
    return g.game.state.rules[number].in_force


@pytest.mark.parametrize("order", list(permutations([1, 2, 3])))
def test_each_wording_goes_alone(g, order):
    rule = g.game.state.rules[18]
    first, changes = rule.text, {1: ("One.", "replacing"), 2: ("Two.", "replacing"), 3: ("Three.", "amending")}
    for text, how in changes.values():
        enact(g, text, f"{how} rule 18")
    for number in order:
        g.play(f"reopen {number}")
        del changes[number]
        wording = "Two." if 2 in changes else "One." if 1 in changes else first
        assert rule.text == wording + ("\n\n(Added by P3) Three." if 3 in changes else "")


@pytest.mark.parametrize("order", list(permutations([1, 2])))
def test_a_rule_stays_repealed_while_either_repeal_stands(g, order):
    g.play("Ash: propose One", "Birch: propose Two", "accept 1 repealing rule 18", "accept 2 repealing rule 18")
    g.play("close day", f"reopen {order[0]}")
    assert not in_force(g, 18)
    g.play(f"reopen {order[1]}")
    assert in_force(g, 18)


@pytest.mark.parametrize("order", list(permutations([1, 2])))
def test_an_undecided_proposals_rule_never_comes_back(g, order):
    enact(g, "Hats.\neffects\ndeclare item Hat")
    enact(g, "No hats.", "repealing rule 21")
    g.play(*(f"reopen {number}" for number in order))
    assert not in_force(g, 21) and g.game.rulebook.kind("hat") is None


def test_a_later_script_keeps_its_place(g):
    source = '@command("speak")\ndef speak(game, player):\n    game.announce("Version {}")'
    g.script(source.format(0))
    for version in (1, 2):
        enact(g, f"Text.\neffects\nscript\n{source.format(version)}", "replacing rule 21")
    assert "Version 2" in g.play("reopen 1", "Ash: speak")
    assert "Version 0" in g.play("reopen 2", "Ash: speak")


def test_the_authors_effects_come_back(g):
    enact(g, "Dogs cost 5.\neffects\nset dog.price 5", 'changing "5" to "4"')
    g.play("reopen 1", "accept 1", "close day")
    assert g.game.rulebook.value_named("dog.price") == 5


def test_a_proposal_that_reopens_itself_does_not_stall_the_close(g):
    g.play("Ash: propose Loop", "accept 1 as follows\nText.\neffects\nreopen 1\nend")
    assert "still taking effect" in g.play("close day")
    assert g.statuses() == ["accepted"] and g.game.day == 2
