"""The outbox against a relay that fails in every way. It is stepped by hand, so no test waits for a retry."""

import pytest

from mailnomic.cli import operating
from mailnomic.server.dispatcher import Dispatcher, LeaseKeeper
from mailnomic.server.health import health
from mailnomic.store.outbox import LEASE_SECONDS, Outbox
from tests.support.club import at
from tests.support.peers import Relay, token_endpoint


def drain(club, dispatcher=None):
    dispatcher = dispatcher or Dispatcher(club.service)
    while not dispatcher.step():
        pass
    dispatcher.finish()
    with club.service.locked() as connection:
        return Outbox(connection).everything()


@pytest.mark.parametrize("pipelining", [True, False])
@pytest.mark.parametrize(
    ("stage", "reply", "left"),
    [
        (at("Imogen"), "550 5.1.1 No such user", ["parked"]),
        (at("Imogen"), "552 5.2.2 Mailbox over quota", ["parked"]),
        (at("Imogen"), "450 4.2.0 Greylisted", ["waiting"]),
        (at("Imogen"), "554 5.7.1 Relay access denied", ["waiting"] * 2),
        (at("Imogen"), "553 5.7.1 Sender address rejected: not logged in", ["waiting"] * 2),
        (at("Imogen"), "450 4.2.1 Too many messages for this user", ["waiting"]),
        (at("Imogen"), "hang up", ["waiting"] * 2),
        ("MAIL", "550 5.7.1 Sender refused", ["waiting"] * 2),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded", ["waiting"] * 2),
        ("DATA", "421 Going down", ["waiting"] * 2),
        ("DATA", "hang up", ["waiting"] * 2),
        ("DATA", "554 Spam", ["parked"] * 2),
    ],
)
def test_no_failure_of_the_relay_loses_mail(new_club, stage, reply, left, pipelining):
    with Relay(pipelining=pipelining) as relay:
        club, relay.replies = new_club(**relay.settings), {stage: reply}
        assert ["parked" if each.parked else "waiting" for each in drain(club)] == left
        assert "Welcome, Imogen" in operating.outbox(club.service, None, False, False)
        relay.replies = {}
        operating.outbox(club.service, None, True, False)
        assert drain(club) == [] and len(relay.collect()) == 2


def test_a_mail_that_stalls_the_relay_makes_way_for_the_rest(new_club, relay):
    club, relay.replies = new_club(**relay.settings), {at("Imogen"): "hang up"}
    assert [len(drain(club)) for _ in range(3)] == [2, 2, 1]


def test_a_policy_against_our_mail_suspends_nobody(new_club, relay):
    club, relay.replies = new_club(**relay.settings), {at("Silas"): "550 5.7.1 Blocked as spam"}
    for _ in range(4):
        operating.send(club.service, "Imogen", "directive Fish.")
        parked = drain(club)
    assert len(parked) == 5


def test_health_tells_one_dead_recipient_from_a_stuck_outbox(new_club, relay):
    def outbox_after(replies):
        club, relay.replies = new_club(**relay.settings), replies
        drain(club)
        club.clock.offset = 3600
        return health(club.service, club.viewer, {})["outbox"]

    later = {at("Imogen"): "451 Later"}
    assert [outbox_after(each) for each in ({}, later, later | {at("Silas"): "451 Later"})] == [
        "ok",
        "troubled",
        "stuck",
    ]


def test_retries_slow_down_and_end_after_five_days(new_club, relay):
    club, relay.replies, waits = new_club(**relay.settings), {at("Silas"): "451 Later"}, []
    for _ in range(3):
        (queued,) = drain(club)
        waits.append(round((queued.due_at - club.clock()) / 5))
        club.clock.offset += 25
    club.clock.offset = 6 * 86400
    assert waits == [1, 2, 4] and drain(club)[0].parked


def test_a_clock_that_goes_back_strands_nothing(new_club, relay):
    club = new_club(**relay.settings)
    club.clock.offset = -86400
    assert drain(club) == []


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_certificates_are_verified(new_club, authority, security):
    with Relay(security, authority) as relay:
        assert "CERTIFICATE_VERIFY_FAILED" in drain(new_club(**relay.settings))[0].error
        assert drain(new_club(**relay.settings, relay__ca_file=authority.ca_file)) == []


def test_logins_by_password_and_by_oauth(new_club, authority):
    with Relay("starttls", authority, password="sesame") as relay, token_endpoint("sesame") as (url, refreshes):
        settings = relay.settings | {"relay__ca_file": authority.ca_file, "relay__user": "game"}
        assert "login was refused" in drain(new_club(**settings, relay__password="wrong"))[0].error
        assert drain(new_club(**settings, relay__password="sesame")) == []
        club = new_club(**settings, oauth__token_url=url, oauth__refresh_token="r0")
        assert drain(club) == []
        club.service.config.relay_account.tokens.forget()
        operating.send(club.service, "Imogen", "directive Fish.")
        assert drain(club) == [] and refreshes == ["r0", "r1"]


def test_receipts_go_before_results_and_the_rate_can_be_capped(new_club, relay):
    club = new_club(**relay.settings, relay__mails_per_minute=1).seat()
    club.post(club.write("Imogen", "close day"))
    assert len(drain(club)) == 5 and b"Mailnomic-Result: ok" in relay.collect()[0]


def test_a_lease_keeps_others_off_until_its_holder_dies(new_club, relay):
    club = new_club(**relay.settings)
    holder = Dispatcher(club.service)
    holder.step()
    for _ in range(3):
        club.clock.offset += LEASE_SECONDS / 2
        LeaseKeeper(holder).step()
        assert len(drain(club)) == 2 and len(relay.taken) == 1
    club.clock.offset += LEASE_SECONDS + 1
    assert drain(club) == [] and relay.taken[0] == relay.taken[1]
    drain(club, holder)
    assert len(relay.taken) == 3
