"""Rules 1 to 10 and 15: offices, proposals and their judging."""

from mailnomic.notices import views


def test_a_seat_passes_on_and_its_holder_may_play(g):
    g.say("Imogen", "join with Ivy and Ilex")
    g.play("appoint Coral as emperor")
    g.say("Imogen", "pause", "refused 4")
    g.say("Coral", "appoint Coral as scribe")
    g.say("Coral", "leave the game", "refused 1")
    assert (g.game.moderator.name, g.game.clerk.name, g["Ivy"].person.name) == ("Coral", "Coral", "Imogen")


def test_verdicts_are_secret_and_changeable_until_the_close(g):
    g.play("Ash: propose Tea", "Birch: propose Jam", "Cedar: propose Buns")
    before = views.public_state(g.game)
    g.play("reject 1", "accept 1: on reflection", "reject 2")
    assert views.public_state(g.game) == before
    g.close()
    assert g.statuses() == ["accepted", "rejected", "undecided"] and g.groats("Ash", "Birch", "Cedar") == [3, 0, 1]
    assert (g.game.state.rules[21].title, g.game.state.submissions[1].comment) == ("Tea", "on reflection")
    g.play("accept 2", gives="refused 4")


def test_a_verdict_may_amend_replace_repeal_or_reword(g):
    g.play("Ash: propose A\nUp to 15, at 5 each.\nend", "Birch: propose B\nAlso jam.\nend", "Cedar: propose C")
    g.play('accept 1 changing "5" to "4"', "accept 2 amending rule 7", "accept 3 repealing rule 19", "close day")
    rules = g.game.state.rules
    assert rules[21].text == "Up to 15, at 4 each." and rules[7].text.endswith("\n\n(Added by P2) Also jam.")
    g.say("Amber", "recruit", "refused 19")
    g.play("Ash: propose D", "accept 4 replacing rule 21 as follows\nNo limit.\nend", "close day")
    assert rules[21].text == "No limit." and max(rules) == 21


def test_changing_words_changes_the_effects_too(g):
    g.play("Ash: propose Dogs\nA Dog costs 5.\neffects\nset dog.price 5\nend")
    g.play('accept 1 changing "6" to "4"', gives="unclear")
    g.play('accept 1 changing "5" to "4"', "close day")
    assert g.game.rulebook.value_named("dog.price") == 4


def test_an_amendment_to_a_rule_repealed_meanwhile_stands_alone(g):
    g.play("Ash: propose Late", "accept 1 amending rule 19", "proclaim repealing rule 19", "close day")
    assert g.game.state.rules[21].title == "Late"


def test_ignoring_needs_a_rule_that_stood_at_dawn_and_governs_the_number(g):
    g.play("Ash: propose Early", "Birch: propose Ban", "accept 2", "close day", "proclaim Fresh")
    g.play("ignore 1 under rule 21", gives="refused 8")
    g.play("ignore 1 under rule 22", gives="refused 15")
    g.play("proclaim repealing rule 19", "ignore 1 under rule 19", "close day")
    assert g.statuses()[0] == "ignored" and g["Ash"].score == 1


def test_the_scribe_rewrites_until_there_is_a_verdict(g):
    g.play("Ash: propose Tea\nteh tea\nend")
    g.say("Amber", "rewrite 1\nMine.\nend", "refused 5")
    g.say("Silas", "rewrite 1\nThe tea.\nend\nrewrite 1\nTea is served.\nend")
    g.play("accept 1")
    g.say("Silas", "rewrite 1\nLate.\nend", "refused 5")
    assert (g.game.state.submissions[1].text, g.game.state.submissions[1].original) == ("Tea is served.", "teh tea")


def test_the_queue_is_each_players_own(g):
    g.say("Amber", "propose One\nend\npropose Two\nend\npropose TWO\nMended.\nend")
    assert g.statuses() == ["undecided", "replaced", "undecided"]
    g.play("accept 1", "Ash: propose Three", "set proposal.queue 2", "Ash: propose Four")
    assert g.statuses() == ["undecided", "replaced", "undecided", "undecided", "undecided"]


def test_a_point_of_order_is_for_anyone_and_is_answered_at_once(g):
    g.play("knock out Ash", "Ash: point of order Why me?", "answer 1: Why not?")
    assert g.statuses() == ["answered"]
    g.play("answer 1: Again.", gives="refused 4")
    g.play("accept 1", gives="unclear")


def test_a_change_leaves_lower_numbers_on_the_old_terms(g):
    g.play("Ash: propose Old", "Birch: propose Rich\nMore.\neffects\nset proposal.reward 7\nend", "Cedar: propose Mid")
    g.play("Cherry: propose Poor", "accept 2", "close day", "accept 4 repealing rule 21", "close day")
    g.play("accept 1", "accept 3", "close day")
    assert g.groats("Ash", "Birch", "Cedar", "Cherry") == [3, 8, 8, 3]


def test_the_lowest_refusing_rule_is_cited(g):
    g.play("knock out Ash", "set unconscious.barred give", "exalt Birch")
    g.play("Ash: give 9 groats to Cedar", gives="refused 14")
    g.play("Ash: give 9 groats to Birch", gives="refused 13")
    g.play("Ash: give 9 groats to Ash", gives="refused 12")
    g.say("Coral", "Ash: give 9 groats to Ash", "refused 11")


def test_after_the_end_only_undo_works(g):
    g.play("declare Amber the winner")
    g.play("close day", "proclaim More", "Ash: propose More", gives="refused 10")
    g.play("undo", "close day")
    assert g.game.winner is None and g.game.day == 2


def test_a_close_stops_where_the_game_ends(g):
    g.play("exalt Alder", "award Ash 19 groats", "Ash: propose Win", "Birch: propose Late", "accept 1", "accept 2")
    g.close()
    assert (g.game.winner.name, g.game.day, g.statuses()) == ("Amber", 1, ["accepted", "undecided"])


def test_directives_stand_until_withdrawn(g):
    g.play("directive Fish.", "directive Fowl.", "withdraw directive 1")
    assert [each.text for each in g.game.state.things_by_family["directive"]] == ["Fowl."]
