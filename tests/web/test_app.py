import re

import httpx
import pytest

from tests.support.club import at, body
from tests.support.peers import eventually
from tests.web.visitor import GIVE, Visitor, found, texts


def test_a_link_survives_a_scanner_works_once_and_expires(live):
    first, second = Visitor(live), Visitor(live)
    token, stale = first.link("Amber"), first.link("Amber")
    assert "Sign in" in second.http.get(f"enter?token={token}").text and not second.is_signed_in
    first.post("enter", token=token)
    second.post("enter", token=token)
    live.clock.offset = 1801
    second.post("enter", token=stale)
    assert first.is_signed_in and not second.is_signed_in
    live.say("Amber", "new key")
    assert not first.is_signed_in


def test_signing_in_does_not_reveal_who_plays(live):
    visitor = Visitor(live)
    answers = {
        visitor.post("sign-in", address=at(name)).text.replace(name.lower(), "") for name in ["Amber", "Dawn"] * 7
    }
    assert len(answers) == 1 and eventually(lambda: len(live.mail_to("Dawn")) == 5)


def test_a_double_click_acts_once_and_receipts_are_private(live):
    amber = Visitor(live).sign_in("Amber")
    form = amber.hidden() | GIVE
    first, second = (amber.http.post("form", data=form) for _ in range(2))
    assert (
        first.url.params["number"] == second.url.params["number"]
        and "Ash gave 1 Groat to Birch" in second.text
        and live["Birch"].score == 2
    )
    assert Visitor(live).sign_in("Bronze").http.get(str(first.url)).status_code == 404


def test_forged_oversized_and_forbidden_posts_do_nothing(live):
    amber = Visitor(live).sign_in("Amber")
    assert amber.http.post("form", data=GIVE | Visitor(live).hidden()).status_code == 403
    assert (
        amber.http.post("form", data=GIVE | amber.hidden(), headers={"sec-fetch-site": "cross-site"}).status_code == 403
    )
    assert amber.post("form", **GIVE, text="x" * 500_000).status_code == 413
    assert amber.post("form", pattern="close day [<number>]").status_code == 404
    assert amber.post("form", **GIVE, actor="Cedar").status_code == 422
    assert [amber.http.get(path).status_code for path in ("docket", "demo")] == [404, 404]
    assert (live["Birch"].score, live.game.day) == (1, 1)


def test_posts_are_rate_limited(new_live, monkeypatch):
    monkeypatch.setattr("mailnomic.web.app.POSTS_PER_MINUTE", 2)
    visitor = Visitor(new_live().start())
    assert 429 in [visitor.post("sign-out").status_code for _ in range(6)]


@pytest.mark.parametrize("prefix", ["", "nomic/"])
def test_it_works_under_a_sub_path_whether_or_not_the_proxy_strips_it(new_live, prefix):
    live = new_live(web__url="http://games.example.org/nomic").start().welcomed().seat()
    done = Visitor(live, prefix).sign_in("Amber").post("form", **GIVE)
    assert done.url.path == f"/{prefix}play/receipt" and not re.search('(href|action|src)="/', done.text)
    assert "http://games.example.org/nomic/play/enter?" in body(live.mail_to("Amber", "Your link")[0])


def test_headers_and_what_is_never_served(new_live):
    live = new_live(web__url="https://games.example.org").start().welcomed().seat()
    live.play("Ash: propose Write to amber@example.com")
    (live.folder / "site/.git").mkdir()
    (live.folder / "site/.git/config").write_text("private")
    assert re.search("HttpOnly.*SameSite=lax; Secure", live.get("play/").headers["set-cookie"])
    assert "default-src 'none'" in live.get("").headers["content-security-policy"]
    assert live.get(".git/config").status_code == 404 and "amber@" not in live.get("api/state").text


def test_a_second_click_on_sign_in_works_for_a_while_in_that_browser_alone(live):
    amber, other = Visitor(live), Visitor(live)
    token = amber.link("Amber")
    form, cookies = amber.hidden() | {"token": token}, httpx.Cookies(amber.http.cookies)

    def click_with_the_first_answer_lost():
        amber.http.cookies = httpx.Cookies(cookies)
        amber.http.post("enter", data=form)
        return amber.is_signed_in

    assert click_with_the_first_answer_lost() and click_with_the_first_answer_lost()
    assert "has been used" in other.post("enter", token=token).text and not other.is_signed_in
    assert texts(amber.http.post("enter", data=form), "h1") == ["Amber’s table"]
    assert "signed in as amber@" in amber.http.get(f"enter?token={token}").text
    live.clock.offset = 121
    assert not click_with_the_first_answer_lost()


def test_the_sub_path_is_given_its_slash(new_live):
    live = new_live(web__url="http://games.example.org/games/nomic").start()
    assert str(live.get("games/nomic?from=mail").next_request.url) == f"{live.url}games/nomic/?from=mail"


def test_a_missing_page_is_a_page_of_the_gazette_at_any_depth(live):
    for path in ("nothing", "days/", "days/9/9.html", ".git/config", "play/nothing"):
        missing = live.get(path)
        assert missing.status_code == 404 and texts(missing, "h1") == ["There is no such page"]
        assert missing.url.join(found(missing, "link")[0].attributes["href"]).path == "/style.css"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_behind_an_https_proxy_the_cookie_is_secure(new_live, scheme):
    live = new_live(web__url=f"{scheme}://example.org/").start()
    assert ("secure" in live.get("play/").headers["set-cookie"].lower()) == (scheme == "https")
