from mailnomic.config import load_config
from tests.support.club import GAME, at

EMPEROR = f"Imogen <{at('Imogen')}>"
OFFICES = ["--address", GAME, "--emperor", EMPEROR]


def test_init_asks_and_knows_gmail(run, tmp_path, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda *args, **options: "abcd efgh")
    run("init", stdin=f"\nnomic@gmail.com\n\nImogen <{at('Imogen')}>\n\n\n".encode())
    config = load_config(tmp_path / "game/config.toml")
    assert (config.imap_account.host, config.relay_account.port, config.relay.password) == (
        "imap.gmail.com",
        587,
        "abcdefgh",
    )
    assert config.relay.daily_limit == 500


def test_init_reports_on_a_ruleset(run, tmp_path):
    (tmp_path / "rules.txt").write_bytes("1. Bonking\r\nBé.\r\n\r\n2. Tea\r\nAt four.\r\n".encode("utf-16"))
    said = run("init", "g", *OFFICES, "--rules", "rules.txt")
    assert "Rule 1, Bonking: enforced" in said and "Rule 2, Tea: kept by hand" in said


def test_a_wrong_answer_gets_the_question_again(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    run("init", "taken", *OFFICES)
    answers = [
        *("taken", "~nobody-here/game", "\udcff", "~/game"),
        *("game.example.org", GAME),
        *("chess", "game 21"),
        *("Imogen", f"Imogen <{GAME}>", EMPEROR),
        *("Silas", f"Imogen <{at('Silas')}>", f"Silas <{at('Silas')}>"),
        *("gmial", "other"),
    ]
    said = run("init", stdin="\n".join([*answers, ""]).encode(errors="surrogateescape"))
    assert "The Emperor must be" in said and "--" not in said and not (tmp_path / "~").exists()
    assert at("Silas") in run("-c", tmp_path / "home/game", "address", "Silas")


def test_init_says_what_the_mailbox_still_lacks(run):
    said = run("init", "g", *OFFICES, "--provider", "gmail")
    assert "imap.password and relay.password in g/config.toml" in said and "ready" not in said
    assert "oauth.client_id" in run("init", "m", *OFFICES, "--provider", "microsoft")
