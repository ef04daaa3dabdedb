"""OAuth2, for a provider that takes no password: getting leave to use a mailbox, and renewing it."""

import http.client
import json
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mailnomic.files import create_private
from mailnomic.mail.errors import error_text

_TIMEOUT = 30
_DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"


class TokenError(OSError):
    """`code` is the server's own word for it, such as `invalid_grant`."""

    def __init__(self, text: str, code: str = "") -> None:
        super().__init__(text)
        self.code = code


class NoTokenServer(TokenError):
    """Nothing at the URL answers as an OAuth2 server does."""


class Tokens:
    """Trades a refresh token for access tokens. The latest refresh token is kept in a file, as providers rotate it."""

    def __init__(self, url: str, client: dict[str, str], refresh_token: str, file: Path) -> None:
        self.url, self.configured, self.file = url, refresh_token, file
        self.client = {name: value for name, value in client.items() if value}
        self._access, self._good_until, self._lock = "", 0.0, threading.Lock()

    def access_token(self) -> str:
        with self._lock:
            if time.monotonic() >= self._good_until:
                self._refresh()
            return self._access

    def forget(self) -> None:
        self._good_until = 0.0

    def authorize(self, device_url: str, show: Callable[[str, str], None]) -> None:
        """RFC 8628. `show` is given a page and a code for the mailbox's owner, and this waits until they agree."""
        offer = _post(device_url, self.client, "device_code", "user_code", "verification_uri")
        show(offer["verification_uri"], offer["user_code"])
        pause = float(offer.get("interval", 5))
        form = self.client | {"grant_type": _DEVICE_GRANT, "device_code": offer["device_code"]}
        while True:  # until the server grants it, or says that it was declined or has expired
            time.sleep(pause)
            try:
                return self._keep(_post(self.url, form, "refresh_token")["refresh_token"])
            except TokenError as trouble:
                if trouble.code == "slow_down":
                    pause += 5
                elif trouble.code != "authorization_pending":
                    raise

    def _refresh(self) -> None:
        if not (refresh_token := self._latest()):
            raise TokenError('there is no OAuth2 refresh token; get one with "mailnomic authorize"')
        form = self.client | {"grant_type": "refresh_token", "refresh_token": refresh_token}
        granted = _post(self.url, form, "access_token")
        self._access = granted["access_token"]
        self._good_until = time.monotonic() + float(granted.get("expires_in", 3600)) - 60
        if granted.get("refresh_token") not in (None, refresh_token):
            self._keep(granted["refresh_token"])

    def _latest(self) -> str:
        """A token that the operator has put in the configuration since comes first."""
        try:
            kept = json.loads(self.file.read_text())
            return str(kept["latest"]) if kept["configured"] == self.configured else self.configured
        except (OSError, ValueError, KeyError):
            return self.configured

    def _keep(self, refresh_token: str) -> None:
        draft = self.file.with_suffix(".new")
        with create_private(draft) as out:
            out.write(json.dumps({"configured": self.configured, "latest": refresh_token}).encode())
        draft.replace(self.file)


def _post(url: str, form: dict[str, str], *wanted: str) -> dict[str, Any]:
    try:
        status, answer = _exchange(url, form)
    except OSError as error:
        cause = error.reason if isinstance(error, urllib.error.URLError) else error
        raise NoTokenServer(f"the OAuth2 server can't be reached: {error_text(cause)}") from None
    except (http.client.HTTPException, ValueError):
        raise NoTokenServer(f"no web server answers at {url}") from None
    if "error" in answer:
        said = " ".join(f"{status} {answer['error']} {answer.get('error_description', '')}".split())
        raise TokenError(f"the OAuth2 server refused ({said[:300]})", answer["error"])
    if lacking := [name for name in wanted if name not in answer]:
        raise NoTokenServer(f"the OAuth2 server's answer ({status}) has no {lacking[0]}")
    return answer


def _exchange(url: str, form: dict[str, str]) -> tuple[int, dict[str, Any]]:
    try:
        with urllib.request.urlopen(url, urllib.parse.urlencode(form).encode(), _TIMEOUT) as response:
            return response.status, _object_in(response.read())
    except urllib.error.HTTPError as error:
        return error.code, _object_in(error.read())


def _object_in(body: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError):
        return {}
