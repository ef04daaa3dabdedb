"""How to reach and log in to a provider's server, with a password or by OAuth2."""

import ssl
from dataclasses import dataclass
from pathlib import Path

from mailnomic.mail.errors import BadCaFile
from mailnomic.mail.oauth import Tokens

TIMEOUT = 30


@dataclass(frozen=True)
class Account:
    host: str
    port: int
    security: str  # tls, starttls or none
    user: str = ""
    password: str = ""
    tokens: Tokens | None = None
    ca_file: Path | None = None

    @property
    def has_ascii_login(self) -> bool:
        """Any other must go in base64, as the commands of IMAP and SMTP can't carry it."""
        login = self.user + self.password
        return login.isascii() and login.isprintable()

    def tls(self) -> ssl.SSLContext:
        """Verifies the certificate and the host's name, which smtplib by itself would not."""
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except ssl.SSLError:
            raise BadCaFile(f"the file {self.ca_file} holds no certificate in PEM") from None
        except OSError as error:
            raise BadCaFile(f"the file {self.ca_file} can't be read: {error.strerror}") from None
