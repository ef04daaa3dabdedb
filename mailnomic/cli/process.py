"""The process around a command: its arguments, its standard streams, its log, and the sentence that it fails with."""

import io
import logging
import os
import sys
from itertools import islice
from typing import BinaryIO

from mailnomic.files import OperatorError
from mailnomic.mail.addresses import without_keys
from mailnomic.mail.errors import error_text


def config_first(arguments: list[str]) -> list[str]:
    """The parser wants -c before the command's name, and people put it on either side."""
    first, rest, words = list[str](), list[str](), iter(arguments)
    for word in words:
        if word == "--":
            rest += [word, *words]
        elif word.startswith("--config="):
            first.append(word)
        elif word in ("-c", "--config"):
            if not (value := list(islice(words, 1))):
                return [word]  # which the parser refuses for lack of a value
            first += [word, *value]
        else:
            rest.append(word)
    return first + rest


def prepare_streams() -> None:
    """Neither a closed output nor a name that the terminal can't show is a reason to fail."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise OperatorError("Standard input is closed, so there is nothing to read.")
    return sys.stdin.buffer


class _Keyless(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_keys(super().format(record))


def log_to_stderr(level: int) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Keyless("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("mailnomic").setLevel(level)
    logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd's, which would log private addresses
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging.raiseExceptions = False  # a full disk must not make the log a second failure


def explained(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename} can't be used: {error.strerror}."
    text = error_text(error)
    return text if isinstance(error, OperatorError) else f"{text[:1].upper()}{text[1:].rstrip('.')}."
