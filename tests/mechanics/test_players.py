"""Rules 11, 12, 13, 16 and 19: people, gifts, Groats and winning."""

import pytest

from tests.support.table import Table


@pytest.mark.parametrize("name", ["ASH", "ａｓｈ", "amber", "the Emperor", "TIW", "A\u200dsh", "Dawn"])
def test_a_taken_name_spoils_the_whole_joining(g, name):
    g.say("Dawn", f"join with Date and {name}", "refused 11")
    assert g.game.state.named("Dawn") is None and g.game.state.named("Date") is None


def test_the_server_names_whom_it_must_and_those_can_be_renamed_once(g):
    g.say("Dawn", "join the game with Date")
    _, spare = g["Dawn"].players
    g.say("Dawn", f"rename Date to Dill\nrename {spare} to Dock\nrename Dock to Dill", "refused 12, ok, refused 12")
    g.play("rename Dock to Dill", "rename Dawn to Dusk")
    assert [player.name for player in g["Dusk"].players] == ["Date", "Dill"]


def test_an_invitation_can_be_required(g):
    g.play("set join.invitation_only yes")
    assert "invitation" in g.say("Dawn", "join", "refused 11")


def test_gifts_of_each_sort(g):
    g.play("grant Ash cosh", "grant Ash club", "grant Ash dog", "Alder: give Ash 1 groat")
    dog = g["Ash"].things[-1]
    g.say("Amber", f"give all my groats to Birch\ngive the club to Cedar\ngive {dog} to Beech")
    assert (g["Birch"].score, g.count("Cedar", "club"), dog.owner.name) == (3, 1, "Beech")
    g.say("Amber", "Ash: give club to Cedar\ngive 1 groat to Cedar", "refused 12, refused 16")
    g.say("Amber", "give player Ash to Silas\ngive player Birch to Coral", "ok, refused 11")
    assert g["Ash"].person.name == "Silas" and g.count("Ash", "cosh") == 1


def test_wealth_exalts_above_twenty_and_at_twice_the_nearest_rival(g):
    g.play("adjust Birch groats to 11", "adjust Ash groats to 21")
    assert g["Ash"].in_play
    g.play("fine Birch 1 groat")
    assert g["Ash"].exalted and g.game.winner is None
    g.play("fine Ash 5 groats", "restore Ash")
    assert g["Ash"].in_play


def test_the_only_one_awake_is_exalted_but_not_for_want_of_rivals(g):
    g.play(*(f"knock out {name}" for name in ("Alder", "Birch", "Beech", "Cedar", "Cherry")))
    assert g["Ash"].exalted
    pair = Table({"Amber": "Ash and Alder"})
    pair.play("knock out Alder", "close day")
    assert pair["Ash"].exalted and pair["Alder"].in_play
    pair.play("set win.alone yes")
    assert pair.game.winner.name == "Amber"


@pytest.mark.parametrize("allowed", ["no", "yes"])
def test_giving_the_last_player_away_wins_only_if_the_setting_says_so(g, allowed):
    g.play(f"set win.by_gift {allowed}", "exalt Ash")
    g.say("Amber", "give player Alder to Coral")
    assert bool(g.game.winner) == (allowed == "yes")


def test_a_rival_who_leaves_counts_until_dawn(g):
    g.play("exalt Alder", "adjust Birch groats to 15", "adjust Ash groats to 25", "exalt Beech")
    g.say("Bronze", "leave the game")
    g.play("Cedar: give 1 groat to Cherry")
    assert g.game.winner is None
    g.close()
    assert g.game.winner.name == "Amber"


def test_an_exalted_authors_proposal_pays_nothing(g):
    g.play("Ash: propose Parting", "exalt Ash", "accept 1", "close day")
    assert g.statuses() == ["accepted"] and g["Ash"].score == 1


def test_nobody_falls_below_nothing(g):
    g.play("fine Ash 5 groats")
    g.judge("Ash", "reject")
    assert g["Ash"].score == 0


def test_recruiting_is_all_or_nothing_and_free_once_a_day(g):
    g.play("adjust Ash groats to 10", "adjust Alder groats to 9")
    g.say("Amber", "recruit Aspen", "refused 19")
    g.play("award Alder 1 groat")
    g.say("Amber", "recruit a new player called Aspen")
    assert g.groats("Ash", "Alder", "Aspen") == [0, 0, 1]
    g.say("Coral", "give player Cedar to Amber\ngive player Cherry to Amber\nrecruit Clove\ngive player Clove to Amber")
    g.say("Coral", "recruit", "refused 19")
    g.close()
    g.say("Coral", "recruit")
