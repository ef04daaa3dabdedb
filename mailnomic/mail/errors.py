"""What can go wrong with an account at a provider, told apart by type so that each can have its own advice."""

import re

_LIBRARY_MARKS = re.compile(r"\[(?:SSL|X509|Errno)\b[^\]]*\] | \(_ssl\.c:\d+\)|_ssl\.c:\d+: ")
_BYTES = re.compile(r"""(?<!\S)b(['"])(.*)\1""")


class BadCaFile(OSError):
    """The file of certificate authorities can't be loaded."""


class LoginRefused(OSError):
    def __init__(self, reply: str) -> None:
        super().__init__(f"the login was refused: {reply}")


class LoginNotOffered(OSError):
    """The server takes no login, or none of our kind, on this connection."""


class LoginRequired(OSError):
    """The relay takes no mail from someone who hasn't logged in."""


class SenderRefused(OSError):
    """The relay takes no mail from the game's address."""


class NoSuchFolder(OSError):
    pass


def error_text(error: BaseException | str) -> str:
    """An error's words, without the codes, source lines and quoting that Python's libraries add."""
    return _BYTES.sub(r"\2", _LIBRARY_MARKS.sub("", str(error))) or type(error).__name__
