"""A thread that does one step after another, and that no error stops."""

import logging
import threading
import time

from mailnomic.store.database import StorageError
from mailnomic.store.outbox import back_off

log = logging.getLogger("mailnomic")


class Loop(threading.Thread):
    """Waits are timed by the monotonic clock, so a jump of the wall clock can't stall one."""

    longest_pause = 30.0

    def __init__(self) -> None:
        super().__init__(name=type(self).__name__.lower(), daemon=True)
        self.woken, self.stopping = threading.Event(), threading.Event()
        self.trouble, self.troubled_since = "", 0.0
        self._failures = 0

    def step(self) -> float:
        """Does what there is to do, and returns how many seconds to wait before the next."""
        raise NotImplementedError

    def finish(self) -> None:
        """Runs once, when the loop is stopped."""

    def run(self) -> None:
        while not self.stopping.is_set():
            self.woken.clear()
            try:
                pause, self._failures = self.step(), 0
            except Exception as error:
                self._failures += 1
                self.report(str(error), unexpected=not isinstance(error, StorageError | OSError))
                self.stopping.wait(back_off(self._failures, self.longest_pause * 5) / 5)
                continue
            if pause and not self.stopping.is_set():
                self.woken.wait(pause)
        try:
            self.finish()
        except (StorageError, OSError) as error:
            self.report(str(error))

    def report(self, trouble: str, unexpected: bool = False) -> None:
        """With an empty text, all is well again."""
        if trouble and trouble != self.trouble:
            log.error("%s: %s", self.name, trouble, exc_info=unexpected)
        if not self.trouble:
            self.troubled_since = time.monotonic()
        self.trouble = trouble

    def stop(self) -> None:
        self.stopping.set()
        self.woken.set()
