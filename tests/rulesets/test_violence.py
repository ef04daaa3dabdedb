"""Rules 14, 17, 18 and 20: weapons, Bonks, Dogs and robbery."""

import pytest


def dog(g, player, name, fleas):
    g.play(f"award {player} 2 groats", f"{player}: buy dog named {name}", f"fleas {name} {fleas}")


@pytest.fixture
def armed(g):
    g.play("grant Ash club", "grant Cedar club")
    return g


def test_the_smith_makes_one_a_day_for_dawn(g):
    g.play("award Ash 4 groats", "award Birch 1 groat", "Ash: buy club")
    g.play("Birch: buy cosh", gives="refused 17")
    g.play("Cedar: buy cosh", gives="refused 16")
    g.play("Ash: bonk Birch", gives="refused 14")
    g.play("Ash: give club to Alder", gives="refused 12")
    g.play("close day", "Birch: buy cosh", "proclaim repealing rule 17", "close day", "Birch: bonk Ash")


def test_a_bonk_falls_at_dawn_lasts_a_day_and_rests_the_bonker(armed):
    g = armed
    g.play("Ash: bonk Ash", "Ash: bonk the Emperor", gives="refused 14")
    g.play("Ash: bonk Birch")
    assert g["Birch"].conscious
    g.close()
    g.play("Birch: propose Helmets", "Ash: bonk Cedar", gives="refused 14")
    g.play("Birch: give 1 groat to Beech", "close day", "Ash: bonk Cedar")
    assert g["Birch"].conscious


def test_the_most_worn_weapon_is_used_until_it_breaks(armed):
    armed.play("grant Ash cosh", "Ash: bonk Birch", "close day", "close day", "Ash: bonk Birch")
    assert [(each.kind, each.uses) for each in armed["Ash"].things] == [("club", 5)]


def test_a_backfire_is_a_bonk_on_oneself(armed):
    g = armed
    g.play("Ash: bonk Birch", "close day", "Cedar: bonk Birch")
    g.play("Cedar: rob Birch of 1 groat", gives="refused 20")
    g.close()
    g.play("Cherry: first aid Cedar", gives="refused 14")
    assert g["Birch"].conscious and not g["Cedar"].conscious


def test_first_aid_is_barred_to_each_bonkers_person_and_spares_no_later_bonk(armed):
    g = armed
    g.play("grant Beech cosh", "Ash: bonk Birch", "Cedar: bonk Birch", "close day")
    g.play("Alder: firstaid Birch", "Cherry: firstaid Birch", gives="refused 14")
    g.say("Amber", "give player Alder to Silas")
    g.play("Alder: first-aid Birch", "Beech: bonk Birch", "close day")
    assert g["Alder"].score == 4 and not g["Birch"].conscious


def test_an_immediate_bonk_lasts_through_tomorrow(armed):
    g = armed
    g.play("set bonk.immediate yes", "Ash: bonk Birch")
    states = [g["Birch"].conscious, (g.close(), g["Birch"].conscious)[1], (g.close(), g["Birch"].conscious)[1]]
    assert states == [False, False, True]


def test_sleepers_wake_even_if_bonking_is_repealed(armed):
    armed.play("Ash: bonk Birch", "close day", "proclaim repealing rule 14", "close day")
    assert armed["Birch"].conscious


def test_a_tied_show_is_shared_and_no_dog_loses_its_last_flea(g):
    for player, name, fleas in [
        ("Ash", "A", 1),
        ("Ash", "B", 1),
        ("Birch", "C", 1),
        ("Cedar", "D", 3),
        ("Cedar", "E", 9),
    ]:
        dog(g, player, name, fleas)
    g.close()
    assert g.groats("Ash", "Birch", "Cedar") == [2, 2, 1]
    assert [g[name].fleas for name in "ABCDE"] == [3, 3, 2, 1, 6]


def test_a_show_needs_enough_dogs_and_a_dog_a_name_of_its_own(g):
    g.play("set show.min_dogs 2", "award Birch 1 groat")
    dog(g, "Ash", "Rex", 4)
    g.play("Birch: buy dog named REX", gives="refused 11")
    g.close()
    assert g["Ash"].score == 1


def test_a_bonk_gives_one_robbery_until_the_bonkee_wakes(armed):
    g = armed
    g.play("Ash: bonk Cedar", "Cedar: bonk Birch")
    g.play("Ash: rob Cedar of 2 groats", "Ash: rob Cedar of cosh", "Alder: rob Cedar of club", gives="refused 20")
    g.play("Ash: rob Cedar of the club")
    g.play("Ash: rob Cedar of 1 groat", gives="refused 20")
    g.play("close day", "wake Cedar", "wake Birch")
    g.play("Cedar: rob Birch of 1 groat", gives="refused 20")
    assert g.count("Ash", "club") == 2


def test_dogs_bark_or_fight_and_the_winner_misses_the_show(armed):
    g = armed
    dog(g, "Birch", "Fido", 2)
    g.play("Ash: bonk Birch")
    assert "barks" in g.play("Ash: rob Birch of 1 groat", gives="refused 20")
    dog(g, "Ash", "Rex", 2)
    g.play("Ash: rob Birch of dog", gives="refused 20")
    g.play("Ash: rob Birch of all groats", "close day")
    (survivor,) = g.game.state.things_by_family["dog"]
    assert survivor.fleas == 4 and g.groats("Ash", "Birch") == [2, 0]
    assert "fight" in g.game.notes("roll")[-1].new["purpose"]
