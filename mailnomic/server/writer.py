"""The one thread that runs the game for the listener, so that no slow mail holds up another caller's greeting."""

import asyncio
import queue
import threading
from collections.abc import Callable
from contextlib import suppress

from mailnomic.app.service import GameService
from mailnomic.inbound import reception
from mailnomic.inbound.intake import Arrival

Waiting = tuple[Arrival, "asyncio.Future[reception.Disposition]"]
MAX_BATCH = 32
COMPANY_SECONDS = 0.003  # how long a mail waits for others that are on their way, to share its commit


class Writer(threading.Thread):
    def __init__(self, service: GameService, callers: Callable[[], int]) -> None:
        """`callers` says how many are in the midst of sending a mail."""
        super().__init__(name="writer", daemon=True)
        self.service, self.callers = service, callers
        self._queue: queue.SimpleQueue[Waiting | None] = queue.SimpleQueue()
        self._later: list[Waiting] = []

    def store(self, arrival: Arrival) -> "asyncio.Future[reception.Disposition]":
        """The result comes once the mail, and all that it did, is on disk."""
        future: asyncio.Future[reception.Disposition] = asyncio.get_running_loop().create_future()
        self._queue.put((arrival, future))
        return future

    def stop(self) -> None:
        self._queue.put(None)

    def run(self) -> None:
        while self._gather():
            batch = self._next_batch()
            dispositions = reception.receive(self.service, [arrival for arrival, _ in batch])
            futures = [future for _, future in batch]
            with suppress(RuntimeError):  # the listener has stopped, and the callers will try again
                futures[0].get_loop().call_soon_threadsafe(_resolve, futures, dispositions)

    def _gather(self) -> bool:
        """Waits for at least one mail. False when it is time to stop."""
        with suppress(queue.Empty):
            while len(self._later) < 10 * MAX_BATCH:
                patience = COMPANY_SECONDS if self.callers() > len(self._later) else 0
                if (waiting := self._queue.get(timeout=patience if self._later else None)) is None:
                    return False
                self._later.append(waiting)
        return True

    def _next_batch(self) -> list[Waiting]:
        """One mail from each sender, so that whoever sends many slow ones at once delays the rest by only one."""
        batch: dict[str, Waiting] = {}
        later = []
        for waiting in self._later:
            if len(batch) >= MAX_BATCH or batch.setdefault(waiting[0].incoming.sender, waiting) is not waiting:
                later.append(waiting)
        self._later = later
        return list(batch.values())


def _resolve(futures: "list[asyncio.Future[reception.Disposition]]", dispositions: list[reception.Disposition]) -> None:
    for future, disposition in zip(futures, dispositions, strict=True):
        if not future.done():
            future.set_result(disposition)
