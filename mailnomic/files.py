"""Where the package's own data is, and how files that others read or that hold secrets are written."""

import os
from pathlib import Path
from typing import BinaryIO

_PACKAGE = Path(__file__).parent
# A wheel carries the templates and migrations inside the package. A checkout has them beside it.
DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent


class OperatorError(Exception):
    """Something that the operator must put right. The message is one sentence, and names the cause."""


def is_text(given: str) -> bool:
    """Python passes on the bytes of an argument or a path that aren't UTF-8, in a form that can't be stored."""
    return not any("\ud800" <= character <= "\udfff" for character in given)


def create_private(path: Path) -> BinaryIO:
    """Open a file for writing that only its owner may read."""
    return open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb")


def replace_atomically(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
