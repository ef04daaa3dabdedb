"""The only module that knows which sandbox we use. Scripts run in worker processes, with no file, network or clock."""

import atexit
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mailnomic.scripts.dialect import runnable

if TYPE_CHECKING:
    from pydantic_monty import Monty

MAX_SECONDS = 1.0  # of the script's own running, in one call
MAX_MEMORY = 64 * 2**20
MAX_HOST_CALLS = 10_000
MAX_DEPTH = 8  # scripts that are waiting on one another, each of which holds a worker

PRELUDE = Path(__file__).with_name("prelude.py").read_text(encoding="utf-8")


class ScriptError(Exception):
    """The script is at fault. The message gives the line, if there is one."""


@cache
def _pool() -> "Monty":
    from pydantic_monty import Monty  # a game with no script never pays for the import

    pool = Monty(min_processes=1, max_processes=MAX_DEPTH + 2, request_timeout=MAX_SECONDS * 10).__enter__()
    atexit.register(pool.__exit__, None, None, None)
    return pool


def run(
    source: str,
    expression: str,
    call: Any = None,
    host: Callable[..., Any] | None = None,
    printed: Callable[[str], None] = lambda text: None,
) -> Any:
    """Every call has a fresh interpreter, so nothing outlives it but what the script asked the host to keep."""
    from pydantic_monty import MontyError

    session = _pool().checkout(
        limits={"max_feed_duration_secs": MAX_SECONDS, "max_memory": MAX_MEMORY, "max_suspensions": MAX_HOST_CALLS},
        os_policy={"datetime": "call_host", "random_start": "call_host", "sleep": "zero"},
    )
    with session:
        try:
            return session.feed_run(
                f"{PRELUDE}{runnable(source)}\n{expression}",
                inputs={"_call": call},
                external_lookup={"_host": host} if host else {},
                print_callback=lambda stream, text: printed(text),
            )
        except MontyError as error:
            raise ScriptError(_explained(error, source)) from None


def _explained(error: Any, source: str) -> str:
    message = str(error)[:300]
    if message.startswith("TimeoutError") or getattr(error, "timed_out", False):
        message = f"it ran for more than {MAX_SECONDS:g} s"
    elif message.startswith("MemoryError"):
        message = f"it used more than {MAX_MEMORY >> 20} MiB of memory"
    elif "cannot suspend" in message:
        message = "only attributes, get, count and things can be used inside a key function or map"
    elif "not supported between instances" in message:
        message += "; to order the game's objects, give a key, as in max(players, key=lambda each: each.name)"
    frames = error.traceback() if hasattr(error, "traceback") else []
    lines = [frame.line - PRELUDE.count("\n") for frame in frames]
    own = [line for line in lines if 0 < line <= source.count("\n") + 1]
    return at_line(source, own[-1], message) if own else message


def at_line(source: str, line: int, message: str) -> str:
    text = "".join(source.split("\n")[line - 1 : line]).strip()[:80]
    return f"line {line} ({text}): {message}" if text else f"line {line}: {message}"
