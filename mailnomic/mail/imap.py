"""One connection to an IMAP folder. Every failure is an OSError, and none hangs."""

import contextlib
import imaplib
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from mailnomic.mail.accounts import TIMEOUT, Account
from mailnomic.mail.errors import LoginNotOffered, LoginRefused, NoSuchFolder, error_text


class Arrival(NamedTuple):
    uid: int
    time: float
    size: int
    head: bytes


@contextlib.contextmanager
def _as_os_errors(refusal: Callable[[str], OSError] = OSError) -> Iterator[None]:
    """`refusal` is for a server that says no, as against one that hangs up or makes no sense."""
    try:
        yield
    except OSError:
        raise  # a bad certificate is a ValueError too, and must keep its type
    except (imaplib.IMAP4.abort, ValueError, KeyError) as error:
        raise OSError(error_text(error)) from error
    except imaplib.IMAP4.error as error:
        raise refusal(error_text(error)) from error


class Folder:
    def __init__(self, account: Account, name: str, timeout: float = TIMEOUT) -> None:
        from imapclient import IMAPClient  # a server with no mailbox never pays for the import

        with _as_os_errors():
            secure = account.security == "tls"
            self.client = IMAPClient(account.host, account.port, ssl=secure, ssl_context=account.tls(), timeout=timeout)
            try:
                self.client.normalise_times = False
                if account.security == "starttls":
                    self.client.starttls(account.tls())
                with _as_os_errors(LoginRefused):
                    self._log_in(account)
                with _as_os_errors(NoSuchFolder):
                    self.validity = int(self.client.select_folder(name)[b"UIDVALIDITY"])
                self.can_idle = self.client.has_capability("IDLE")
            except BaseException:
                self.close()
                raise

    def _log_in(self, account: Account) -> None:
        if account.tokens:
            try:
                self.client.oauth2_login(account.user, account.tokens.access_token())
            except imaplib.IMAP4.error:
                account.tokens.forget()
                raise
        elif self.client.has_capability("LOGINDISABLED") and not self.client.has_capability("AUTH=PLAIN"):
            raise LoginNotOffered("the server takes no password on this connection")
        elif account.has_ascii_login:
            self.client.login(account.user, account.password)
        else:
            self.client.plain_login(account.user, account.password)

    def uids_after(self, last: int, since: float) -> list[int]:
        """`since` only narrows the search. It goes by whole days, in the server's own time zone."""
        with _as_os_errors():
            self.client.noop()
            day = datetime.fromtimestamp(since - 86400, UTC).date()
            # A range that starts past the end still matches the last mail.
            return sorted(uid for uid in self.client.search(["UID", f"{last + 1}:*", "SINCE", day]) if uid > last)

    def arrival(self, uid: int) -> Arrival | None:
        """None if the mail has been deleted."""
        with _as_os_errors():
            found = self.client.fetch([uid], ["INTERNALDATE", "RFC822.SIZE", "BODY.PEEK[HEADER]"]).get(uid)
            if not found or not found.get(b"BODY[HEADER]"):
                return None
            return Arrival(uid, found[b"INTERNALDATE"].timestamp(), found[b"RFC822.SIZE"], found[b"BODY[HEADER]"])

    def body(self, uid: int) -> bytes | None:
        with _as_os_errors():
            body: bytes | None = self.client.fetch([uid], ["BODY.PEEK[]"]).get(uid, {}).get(b"BODY[]")
            return body

    def mark_read(self, uid: int) -> None:
        """A courtesy to whoever else reads the box, so a folder that is read-only is no failure."""
        with contextlib.suppress(imaplib.IMAP4.error):
            self.client.add_flags([uid], [b"\\Seen"], silent=True)

    def idle(self, seconds: float, interrupted: Callable[[], bool]) -> None:
        """Returns on news, after that long, or when interrupted. Ending the IDLE is what finds out a dead line."""
        with _as_os_errors():
            self.client.idle()
            until = time.monotonic() + seconds
            while not interrupted() and (began := time.monotonic()) < until:
                # On a closed connection the library returns nothing, at once, for ever.
                if self.client.idle_check(timeout=0.25) or time.monotonic() - began < 0.1:
                    break
            self.client.idle_done()

    def close(self) -> None:
        with contextlib.suppress(OSError, imaplib.IMAP4.error):
            self.client.shutdown()
