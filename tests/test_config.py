import tomllib

import pytest

from mailnomic.config import KEYS, load_config
from mailnomic.files import DATA, OperatorError

LEAST = '[game]\naddress = "Game@Example.org"\n'


def test_the_example_has_every_key_at_its_default(tmp_path):
    example = DATA / "config.example.toml"
    (tmp_path / "config.toml").write_text(LEAST)
    assert sorted(KEYS) == sorted(
        f"{name}.{key}" for name, keys in tomllib.loads(example.read_text()).items() for key in keys
    )
    given, default = (
        load_config(file).model_dump(exclude={"folder", "text"}) for file in (example, tmp_path / "config.toml")
    )
    assert given == default


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_is_read_however_it_was_saved_and_the_environment_wins(tmp_path, monkeypatch, codec):
    (tmp_path / "config.toml").write_bytes(
        (LEAST + 'name = "Café"\n[web]\nport = 1').replace("\n", "\r\n").encode(codec)
    )
    monkeypatch.setenv("MAILNOMIC_WEB__PORT", "2")
    config = load_config(tmp_path / "config.toml")
    assert (config.game.name, config.game.address, config.web.port) == ("Café", "game@example.org", 2)
    assert config.database_url == f"sqlite:///{tmp_path}/game.db"


def test_settings_pasted_from_a_web_page(tmp_path):
    (tmp_path / "config.toml").write_text(f"```toml\n{LEAST}name =\u00a0'Tea'\n```")
    assert load_config(tmp_path / "config.toml").game.name == "Tea"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[relay]\nhots = 'x'", 'did you mean "relay.host"'),
        ("[web]\nport = 'eighty'", "web.port"),
        ("[day]\ntimezone = 'Mars'", "day.timezone"),
        ("[relay]\nsecurity = 'ssl'", "'tls', 'starttls' or 'none'"),
        ("name = “Tea”", "curly"),
        ("[auth]\nnameserver = '127.0.0.1.1:53'", "auth.nameserver"),
        ("[auth]\nnameserver = '127.0.0.1:65536'", "auth.nameserver"),
        ("[smtp]\ncertificate = '~certs/x.pem'", "smtp.certificate.*no home folder ~certs"),
        ("[database]\nurl = 'sqlite:///~certs/game.db'", "database.url"),
        ('[imap]\nca_file = "a\\u0000"', "imap.ca_file"),
        ("[imap]\npoll_seconds = inf", "imap.poll_seconds"),
        ("[web]\nurl = 'http://[x'", "web.url"),
        ("[oauth]\ntoken_url = 'http://localhost:port/'", "oauth.token_url"),
        ("[web]\nhost = 'é..b'", "web.host"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    (tmp_path / "config.toml").write_text(LEAST + text)
    with pytest.raises(OperatorError, match=cause):
        load_config(tmp_path / "config.toml")


def test_unusual_addresses_pass(tmp_path):
    text = "[auth]\nnameserver = '[::1]:53'\n[web]\nhost = '::'\nurl = 'HTTP://[::1]:80/é'\n[smtp]\ncertificate = '~/x'"
    (tmp_path / "config.toml").write_text(LEAST + text)
    assert load_config(tmp_path / "config.toml").web_url == "HTTP://[::1]:80/é/"


def test_a_variable_with_one_underscore_is_not_ignored(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text(LEAST)
    monkeypatch.setenv("MAILNOMIC_HOME_DIR", "the operator's own")
    load_config(tmp_path / "config.toml")
    monkeypatch.setenv("MAILNOMIC_RELAY_CA_FILE", "x")
    with pytest.raises(OperatorError, match="did you mean MAILNOMIC_RELAY__CA_FILE"):
        load_config(tmp_path / "config.toml")
