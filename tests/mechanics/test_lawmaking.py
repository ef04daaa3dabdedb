"""Settings, declarations, effects and the Emperor's corrections."""

import pytest

from mailnomic.notices import views


def test_every_setting_can_be_set_and_shows_in_its_rule(g):
    for name, setting in list(g.game.rulebook.settings.items()):
        if (rule := g.game.state.rules.get(g.game.rulebook.setting_rules[name])) is None:
            continue
        before, old = rule.text, g.game.value(setting)
        new = "none" if isinstance(old, list) else ("no" if old else "yes") if isinstance(old, bool) else old + 1
        g.play(f"set {name} to {new}")
        assert rule.text != before and "{" not in rule.text, name


@pytest.mark.parametrize(
    "line",
    ["set dog.price -1", "set dog.price 1.5", "set dog.max_fleas 0", "set win.alone 3", "set unconscious.barred sing"],
)
def test_a_bad_value_is_unclear(g, line):
    g.play(line, gives="unclear")


def test_a_players_text_is_never_taken_for_a_blank(g):
    g.play("proclaim amending rule 18\n{dog.price} {nonsense}\nend", "set dog.price 9")
    assert g.game.state.rules[18].text.endswith("{dog.price} {nonsense}") and "9 Groats" in g.game.state.rules[18].text


def test_declared_things_behave_as_their_family_does(g):
    g.play("declare currency Pats", "declare item Top Hat price 2 Pats", "declare counter Valour", "declare title Hero")
    g.play("award Ash 5 pats", "award Ash 2 valour", "award Ash the title Hero", "Ash: buy 2 top hats")
    g.play("Ash: give a top hat to Birch", "Ash: give 1 pat to Birch", "grant Cedar cosh", "Cedar: bonk Ash")
    g.play("Ash: give 1 valour to Birch", "Ash: give hero to Birch", gives="refused 12")
    g.play("Cedar: rob Ash of hero", gives="refused 20")
    g.play("Cedar: rob Ash of top hat")
    assert views.standing(g.game, g["Ash"]) == "1 Groat, 0 Pats, 2 Valour, the title Hero"
    assert views.standing(g.game, g["Birch"]) == "1 Groat, 1 Pat, 0 Valour, a Top Hat"


def test_only_a_negative_counter_goes_below_nothing(g):
    g.play("declare negative counter Luck", "declare counter Wit", "fine Ash 2 luck", "fine Ash 2 wit")
    assert (g.count("Ash", "luck"), g.count("Ash", "wit")) == (-2, 0)


def test_a_secret_balance_is_told_to_its_owner_alone(g):
    g.play("declare secret currency Gems", "grant Birch cosh", "Birch: bonk Ash")
    told = [g.play("award Ash 73 gems", "fine Ash 900 gems"), g.play("award Ash 73 gems"), g.say("Coral", "status")]
    assert "73" not in "".join(told) + str(views.public_state(g.game))
    assert "73 Gems" in views.standing(g.game, g["Ash"], g.game.reader(g["Amber"]))
    assert "73" not in g.say("Bronze", "try\nBirch: rob Ash of all gems")
    assert "73" in g.play("Birch: rob Ash of 500 gems")


def test_what_a_rule_set_or_declared_ends_with_it(g):
    g.play("proclaim Hats\nHats.\neffects\ndeclare item Hat price 1\ndeclare counter Style\nset hat.price 2\nend")
    g.play("award Ash 1 groat", "Ash: buy hat", "award Ash 3 style")
    g.play("proclaim replacing rule 21\nDearer.\neffects\ndeclare item Hat price 5\nend")
    assert g.count("Ash", "hat") == 1 and g.game.rulebook.value_named("hat.price") == 5
    g.play("proclaim repealing rule 21", "declare counter Style")
    assert views.standing(g.game, g["Ash"]) == "0 Groats, 0 Style"


@pytest.mark.parametrize("effect", ["close day", "undo", "accept 1", "bonk Birch", "and so on", "award Nobody 1 groat"])
def test_a_bad_effect_makes_the_whole_unclear(g, effect):
    g.play("Cedar: propose First")
    assert effect in g.play(f"Ash: propose Bad\nText.\neffects\n{effect}\nend", gives="unclear")


def test_an_effect_that_has_gone_stale_is_reported_and_the_rest_run(g):
    g.play("Ash: propose Gifts\nText.\neffects\naward Birch 2 groats\naward Cedar 2 groats\nend", "rename Birch to Box")
    assert "No player is called" in g.play("accept 1", "close day")
    assert g.groats("Box", "Cedar") == [1, 3]


@pytest.mark.parametrize("how", ["", " amending rule 18", " replacing rule 18", " repealing rule 18"])
def test_reopening_takes_back_the_reward_and_the_law(g, how):
    before = views.public_state(g.game)
    g.play("Ash: propose Dear\nDear Dogs.\neffects\nset aid.reward 9\nend", f"accept 1{how}", "close day", "reopen 1")
    after = views.public_state(g.game)
    assert all(after[key] == before[key] for key in ("rules", "players", "settings")) and g.statuses() == ["undecided"]


def test_proclaim_undo_and_appoint_outlive_their_rules(g):
    g.play(*(f"proclaim repealing rule {number}" for number in (1, 2, 4)))
    g.play("award Ash 1 groat", gives="refused 2")
    g.play("proclaim Order", "close day", "undo", "appoint Amber as emperor")


def test_an_expelled_person_is_gone_and_frees_their_names(g):
    g.play("expel Coral")
    g.say("Dawn", "join with Cedar and Coral")
    assert [each["name"] for each in views.public_state(g.game)["people"]][-2:] == ["Bronze", "Dawn"]


def test_the_emperor_makes_and_moves_players(g):
    g.play("create a player named Aspen for Amber", "transfer Birch to Amber")
    assert [(each.name, each.score) for each in g["Amber"].players] == [
        ("Ash", 1),
        ("Alder", 1),
        ("Birch", 1),
        ("Aspen", 1),
    ]
