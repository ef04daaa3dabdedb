"""Who is speaking, and who is answered."""

import email.policy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailnomic.app import commands
from mailnomic.files import OperatorError
from mailnomic.inbound import reception
from mailnomic.inbound.intake import Deferred
from tests.support.club import GAME, at, body

GIFT = "Ash: give 1 groat to Birch"


def test_a_forged_mail_waits_for_its_owner_and_then_acts_once(club):
    challenge = club.say("Amber", f"Hello!\n{GIFT}", "held", to=GAME)
    assert f"| {GIFT}" in body(challenge) and "Hello" not in body(challenge)
    club.say("Bronze", "confirm", "unclear", subject=challenge["Subject"])
    again = club.say("Amber", "confirm", "held", to=GAME, reply_to=challenge)
    assert again["Subject"] == challenge["Subject"] and club["Birch"].score == 1
    club.say("Amber", "confirm", reply_to=again)
    club.say("Amber", "confirm", "unclear", reply_to=challenge)
    assert club["Birch"].score == 2


def test_a_newcomers_first_mail_may_use_the_names_it_makes(club):
    challenge = club.say(
        "Dawn", "join with Date and Dill\nDill: propose Figs\nFor all.\nend\ngive 1 groat to Ash", "held"
    )
    club.say("Dawn", "Confirm.", "ok, ok, ok", reply_to=challenge)
    assert club.game.state.submissions[1].text == "For all." and club.mail_to("Dawn", "Welcome")


def test_a_hold_lapses_three_days_after_its_challenge_left(club):
    first, second = (club.write("Amber", line, to=GAME) for line in (GIFT, "Alder: give 1 groat to Birch"))
    lapsing = club.send(first, "held")
    club.post(second)
    club.clock.offset = 4 * 86400
    club.say("Amber", "confirm", reply_to=club.receipt_for(second))
    club.say("Amber", "confirm", "unclear", reply_to=lapsing)


def test_copies_act_once_whichever_is_proven_first(club):
    club.play("award Ash 5 groats")
    for order in ("proven unproven", "unproven proven confirm", "unproven confirm proven", "proven proven"):
        before, mail = club["Birch"].score, club.write("Amber", GIFT, to=GAME)
        raw = mail.as_bytes(policy=email.policy.SMTP)
        for step in order.split():
            if step == "confirm":
                club.say("Amber", "confirm", None, reply_to=club.answers_to(mail)[0])
            else:
                club.post(f"Delivered-To: {club.private('Amber')}\r\n".encode() * (step == "proven") + raw)
        assert club["Birch"].score == before + 1, order


def test_a_key_shown_to_a_third_party_is_replaced(club):
    old = club.private("Amber")
    club.say("Amber", "status", Cc=at("Amber"))
    assert club.private("Amber") == old
    assert "replaced" in body(club.say("Amber", GIFT, Cc=at("Coral")))
    club.say("Amber", GIFT, "held", to=old)


def test_the_key_can_travel_in_the_subject(new_club):
    club = new_club(game__key_in="subject")
    welcome = club.mail_to("Imogen")[0]
    receipt = club.say("Imogen", "close day", reply_to=welcome)
    assert GAME in welcome["Reply-To"] and receipt["Subject"].count("[k9") == 1
    club.say("Imogen", "close day", "held", to=GAME)


def test_strangers_are_answered_sparingly(new_club):
    club = new_club(limits__strangers_per_hour=7)
    mails = [club.write("Dawn", "Buy now!", to=GAME)] + [
        club.write(who, "help", to=GAME) for who in ["Dawn"] * 6 + ["Elm"] * 3
    ]
    assert [club.post(mail).status == "answered" for mail in mails] == [False] + [True] * 5 + [False, True, True, False]
    club.clock.offset = 3601
    club.say("Dawn", "rules", to=GAME)


def test_a_newcomer_whose_name_will_not_do_is_told_so(club):
    assert "40 characters" in body(club.say("Dawn", "join as " + "Dawn" * 11, "unclear"))


def test_chatter_stops_being_answered_with_a_warning(club):
    assert "5 mails" in body([club.say("Amber", "Hm.", "none") for _ in range(5)][-1])
    assert club.post(club.write("Amber", "Hm.")).status == "ignored"
    club.say("Amber", "status")
    club.say("Amber", "Hm.", "none")


def test_a_flood_is_deferred_and_not_lost(new_club):
    club = new_club(limits__mails_per_hour=2)
    mails = [club.write("Imogen", "close day") for _ in range(3)]
    assert [isinstance(club.post(mail), Deferred) for mail in mails] == [False, False, True]
    club.clock.offset = 3601
    club.send(mails[2])


@pytest.mark.parametrize(
    ("subject", "text", "gives", "proposals"),
    [
        (GIFT, "Thanks!", "ok", []),
        (GIFT, "Ash: bonk Birch", "refused 14", []),
        (f"AW: {GIFT}", "", "none", []),
        ("Proposal: Alms", GIFT, "ok", [("Alms", GIFT)]),
        ("propose Alms", "propose Tea\nHot.", "ok", [("Tea", "Hot.")]),
        ("Proposals are fun", "", "unclear", []),
    ],
)
def test_the_subject(club, subject, text, gives, proposals):
    club.say("Amber", text, gives, subject=subject)
    assert [(each.title, each.text) for each in club.game.state.submissions.values()] == proposals


def test_the_receipt_says_what_it_took_as_quoted(club):
    assert f"| {GIFT}" in body(club.say("Amber", f"status\n-- \n{GIFT}"))
    assert "no mark before it" in body(club.say("Amber", f"| {GIFT}", "none"))


def test_a_crash_keeps_the_mail_aside_and_spares_its_neighbours(club, monkeypatch):
    receipt = commands.as_notice

    def fail_for_amber(context, *args):
        if context.speaker.name == "Amber":
            raise ZeroDivisionError
        return receipt(context, *args)

    monkeypatch.setattr(commands, "as_notice", fail_for_amber)
    mails = [club.write("Amber", GIFT), club.write("Coral", "give 1 groat to Beech")]
    crashed, fine = reception.receive(
        club.service, [reception.read(club.service, bytes(mail), "smtp") for mail in mails]
    )
    assert (crashed.status, fine.status, club.groats("Birch", "Beech")) == ("crashed", "answered", [1, 2])
    assert "not lost" in body(club.receipt_for(mails[0]))
    with pytest.raises(OperatorError, match="ZeroDivisionError"):
        reception.run_again(club.service, crashed.id)
    monkeypatch.undo()
    assert reception.run_again(club.service, crashed.id).result == "ok" and club["Birch"].score == 2


@settings(max_examples=150)
@given(
    st.binary(max_size=60), st.sampled_from([b"", b"\n\npropose ", b"\nSubject: ", b"\nMessage-ID: ", b"\n\nrecruit "])
)
def test_no_bytes_crash_the_intake(club, noise, lead):
    fate = club.post(f"From: {at('Amber')}\nTo: {club.private('Amber')}".encode() + lead + noise)
    assert fate is None or fate.status != "crashed"


def test_a_reply_that_misses_the_expected_word_is_told_it(club):
    challenge = club.say("Dawn", "join", "held")
    assert '"confirm"' in body(club.say("Dawn", "Yes please!", "none", reply_to=challenge))
    club.play("Ash: propose Hats", "Birch: point of order Why?")
    assert "nothing about P1" in body(club.say("Imogen", "Lovely.", "none", reply_to=club.mail_to("Imogen", "P1")[0]))
    club.say("Imogen", "Answer: Because.", reply_to=club.mail_to("Imogen", "Point of Order 2")[0])
    assert club.statuses() == ["undecided", "answered"]


@pytest.mark.parametrize(
    ("wish", "answer"),
    [
        ("Count me in, with Ann and Elm.", "confirm"),
        ("Count me in: Ann and Elm", "yes"),
        ("Sign me up, as Ann and Elm please", "yes"),
        ("Hello, can I join as Ann and Elm?", "yes"),
    ],
)
def test_a_stranger_who_would_join_is_answered_and_keeps_both_names(club, wish, answer):
    club.post(mail := club.write("Dawn", wish))
    club.say("Dawn", answer, reply_to=club.receipt_for(mail))
    assert club["Ann"].person == club["Elm"].person == club.game.state.person_named("Dawn")


@pytest.mark.parametrize(("words", "answers"), [("I'm in!", 1), ("Room for one more?", 1), ("Don't count me in.", 0)])
def test_a_stranger_who_may_want_to_join_is_asked(club, words, answers):
    club.post(mail := club.write("Dawn", words))
    assert len(club.answers_to(mail)) == answers and club.game.state.person_named("Dawn") is None


def test_a_question_about_an_unproven_mail_takes_only_a_proven_yes(club):
    question = club.say("Amber", "I'll give Cedar 1 Groat.", "unclear", to=GAME)
    club.say("Amber", "yes", "unclear", reply_to=question, to=GAME)
    assert club["Cedar"].score == 1
    club.say("Amber", "yes", reply_to=question)
    assert club["Cedar"].score == 2


def test_a_confirmed_mail_does_just_what_it_would_have(club):
    text = f"join with Ann and Elm\npropose Long\n{'x' * 20_001}\nend\nElm:\ngive 1 groat to Birch"
    receipt = club.say("Dawn", "confirm", "ok, unclear, ok", reply_to=club.say("Dawn", text, "held"))
    assert "20,000" in body(receipt) and club.groats("Ann", "Elm") == [1, 0]


def test_a_receipt_says_where_a_text_or_a_mail_was_cut(club):
    assert "| > Dogs cost 2." in body(club.say("Amber", "propose Dogs\nStrike out this:\n> Dogs cost 2."))
    receipt = body(club.say("Amber", "Hello\n\n----- Moves -----\ngive 1 groat to Birch", "none"))
    assert "| ----- Moves -----" in receipt and "| give 1 groat to Birch" in receipt


def test_a_beginner_is_answered_longer_than_a_chatterer(club):
    for _ in range(25):
        last = club.say("Amber", "bonk Brich", "unclear")
    one_more = club.write("Amber", "bonk Brich")
    club.post(one_more)
    assert "no answer" in body(last) and not club.answers_to(one_more)


def arrive(club, mail, hours_ago=0, vouched_for=False):
    arrival = reception.read(club.service, mail.as_bytes(policy=email.policy.SMTP), "imap")
    arrival.time, arrival.vouched_for = club.clock() - 3600 * hours_ago, vouched_for
    return reception.receive(club.service, [arrival])[0]


@pytest.mark.parametrize("covered", ["from:date", "from:date:message-id"])
def test_a_copy_acts_once_though_it_is_proven_in_another_way(club, covered):
    mail = club.write("Amber", "point of order Once", DKIM_Signature=f"v=1; h={covered}")
    club.send(mail)
    club.say("Amber", "new key")
    if "message-id" not in covered:
        mail.replace_header("Message-ID", "<another@example.com>")
    assert arrive(club, mail, vouched_for=True) is None


def test_a_copy_acts_once_though_a_filter_tags_its_subject(club):
    mail = club.write("Amber", "point of order Once")
    club.send(mail)
    mail.replace_header("Subject", "[EXTERNAL] My move")
    assert club.post(mail) is None


def test_mail_that_lay_in_the_mailbox_is_judged_by_when_it_came(club):
    challenge = club.say("Amber", "point of order Early", "held", to=club.service.address.address)
    club.clock.offset = 4 * 86400
    assert arrive(club, club.write("Amber", "confirm", reply_to=challenge), hours_ago=95).result == "ok"
    unproven = [club.write("Bronze", "status", to=club.service.address.address) for _ in range(7)]
    assert [arrive(club, mail, hours_ago=20 - 2 * at).result for at, mail in enumerate(unproven)] == ["ok"] * 7


def test_a_key_that_is_shown_from_another_address_is_replaced(club):
    private = club.private("Bronze")
    club.post(club.write("Elsewhere", "status", to=private, Cc="friend@example.net"))
    club.say("Bronze", "point of order Still me?", "held", to=private)
