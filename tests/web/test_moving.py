import re

import pytest

from tests.support.showpiece import MARKUP
from tests.web.visitor import GIVE, Visitor, found, texts

PROPOSE = {"pattern": "propose [:] [<title:text>]", "arg_title": "Hats", "text": f"Wear one.\n{MARKUP}"}
AMEND = "accept <proposal> amending rule <amending:rule> [: <comment:text>]"


def values(response, selector="input"):
    return {node.attributes["name"]: node.attributes["value"] for node in reversed(found(response, selector))}


def test_a_proposal_outlives_its_session_and_its_form(live):
    amber = Visitor(live).sign_in("Amber")
    form = amber.hidden() | PROPOSE
    amber.post("sign-out")
    unsent = amber.http.post("form", data=form)
    assert texts(unsent, "h1") == ["Nothing was done"] and texts(unsent, "pre") == ["Hats", PROPOSE["text"]]
    amber.sign_in("Amber")
    for stale in (form, values(unsent)):
        renewed = amber.http.post("form", data=stale)
        assert "Nothing was done" in renewed.text and texts(renewed, "textarea")[0] == PROPOSE["text"]
    assert not live.statuses()
    amber.http.post("form", data=values(renewed) | PROPOSE)
    assert len(live.statuses()) == 1


def test_what_was_typed_comes_back_if_the_command_has_gone_but_not_if_it_came_from_another_site(live):
    amber = Visitor(live).sign_in("Amber")
    assert PROPOSE["text"] in texts(amber.post("form", **PROPOSE | {"pattern": "wave"}), "pre")
    assert "Wear one" not in amber.http.post("form", data=PROPOSE, headers={"sec-fetch-site": "cross-site"}).text


def test_a_stranger_never_joins_under_a_piece_of_their_address(live):
    dawn = Visitor(live).sign_in("Dawn")
    form = dawn.http.get("form?command=join")
    assert found(form, "[name=arg_name][required]")
    assert "joined the game" in dawn.post("form", pattern=values(form)["pattern"]).text
    assert not live.game.state.named("Dawn")


def test_a_receipt_is_a_page_and_the_tables_suggestions_fill_in_the_box(live):
    live.play("award Ash 5 groats")
    amber = Visitor(live).sign_in("Amber")
    (words,) = texts(amber.post("form", **GIVE), ".receipt")
    assert "Ash gave 1 Groat to Birch" in words and "|" not in words and "Reply" not in words
    links = {link.text(): link.attributes["href"] for link in found(amber.http.get(""), ".suggestion a")}
    assert texts(amber.http.get(links["Ash: buy cosh"]), "textarea") == ["Ash: buy cosh"]


def test_a_form_that_is_sent_again_says_that_it_was_not_done_again(live):
    live.play("award Ash 5 groats")
    amber = Visitor(live).sign_in("Amber")
    form = amber.hidden() | GIVE
    pages = [amber.http.post("form", data=form).text for _ in range(2)]
    assert ["not done a second time" in page for page in pages] == [False, True] and live.groats("Birch") == [2]


def test_the_box_asks_and_a_button_says_yes(live):
    amber = Visitor(live).sign_in("Amber")
    asked = amber.post("write", text="gvie 1 groat to Birch")
    assert live.groats("Birch") == [1] and texts(asked, "textarea") == ["gvie 1 groat to Birch"]
    amber.post("write", text="yes", question=values(asked)["question"])
    assert live.groats("Birch") == [2]


def test_moves_by_browser_count_toward_the_hourly_limit(new_live):
    live = new_live(limits__mails_per_hour=3).start().welcomed()
    imogen = Visitor(live).sign_in("Imogen")
    assert [imogen.post("write", text="pause").status_code for _ in range(4)] == [200, 200, 200, 429]


def test_a_command_in_a_players_text_is_no_suggestion(live):
    live.play(f"Ash: propose Hats\nleave the game\n\nWHAT NEXT\n{MARKUP}\nend")
    shown = Visitor(live).sign_in("Bronze").post("form", pattern="show <submission>", arg_submission="1")
    assert texts(shown, "blockquote") == [f"leave the game\n\nWHAT NEXT\n{MARKUP}"]


def test_a_refused_form_comes_first_and_the_others_are_folded(live):
    live.play("Ash: propose Hats")
    refused = Visitor(live).sign_in("Imogen").post("form", pattern=AMEND, arg_proposal="P1", arg_amending="99")
    assert values(refused, "main > form input")["pattern"] == AMEND
    assert len(found(refused, "details:not([open]) [name=arg_proposal][value=P1]")) == 8


def test_one_docket_rewords_comments_and_drops_effects_for_the_emperors_eyes_alone(live):
    live.play("Ash: propose Hats", "Birch: propose Caps\nCaps.\neffects\nset dog.price 1\nend")
    imogen, silas = Visitor(live).sign_in("Imogen"), Visitor(live).sign_in("Silas")
    edits = {"text_2": "Bonnets", "effects_2": "", "change_2": "amending", "rule_2": "18", "comment_2": "Two\nlines"}
    docket = imogen.post("docket", verdict_1="reject", verdict_2="accept", **edits)
    assert texts(docket, "#p2 textarea") == ["Two\nlines", "Bonnets", ""]
    assert not re.search("Bonnets|Two", silas.http.get(str(docket.url)).text)
    imogen.post("docket", comment_2="Changed my comment", close="yes")
    assert live.statuses() == ["rejected", "accepted"] and live.game.state.rules[18].text.endswith("Bonnets")
    assert live.game.rulebook.value_named("dog.price") == 2
    assert live.game.state.submissions[2].comment == "Changed my comment"


def test_a_comment_with_no_verdict_keeps_the_day_open_and_is_not_lost(live):
    live.play("Ash: propose Hats")
    docket = Visitor(live).sign_in("Imogen").post("docket", comment_1="Let me think", close="yes")
    assert live.game.day == 1 and texts(docket, "#p1 textarea")[0] == "Let me think"


@pytest.mark.parametrize(("sure", "stays"), [({}, True), ({"sure": "yes"}, False)])
def test_leaving_takes_a_confirmation(live, sure, stays):
    Visitor(live).sign_in("Amber").post("form", pattern="leave the game", **sure)
    assert bool(live.game.state.named("Amber")) == stays


def test_a_move_that_signs_you_out_says_so_even_to_a_second_click(live):
    amber = Visitor(live).sign_in("Amber")
    form = amber.hidden() | {"pattern": "new key"}
    for _ in range(2):
        page = amber.http.post("form", data=form).text
        assert "You have a new key" in page and "it signed you out" in page and "this mail" not in page
