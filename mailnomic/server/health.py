"""What `/healthz` says. It is public, so it names what is stuck and leaves the details to the log."""

import time
from typing import Any

from mailnomic.app.service import GameService, GameViewer
from mailnomic.notices import views
from mailnomic.server.loop import Loop
from mailnomic.store.database import StorageError
from mailnomic.store.outbox import Outbox

OK, TROUBLED, STUCK = "ok", "troubled", "stuck"
PATIENCE = 20 * 60  # trouble that has lasted this long is no longer a hiccup


def health(service: GameService, viewer: GameViewer, loops: dict[str, Loop]) -> dict[str, Any]:
    parts = {name: _of_loop(loop) for name, loop in loops.items()}
    now, counts = service.clock(), {}
    try:
        with viewer.snapshot() as (game, connection, head):
            waiting, parked = Outbox(connection).census()
            kept_waiting = Outbox(connection).kept_waiting(now - PATIENCE)
            deadline = None if game.realm.paused or game.realm.over else service.config.schedule.after(head.day_began)
            if deadline and now - deadline > PATIENCE and not views.is_waiting(game, deadline, now):
                parts["schedule"] = STUCK
        parts["outbox"] = _of_outbox(parts.get("outbox", OK), kept_waiting, parked)
        parts["database"] = TROUBLED if service.database.last_write_failed else OK
        counts = {"waiting_mail": waiting, "parked_mail": parked}
    except StorageError:
        parts["database"] = STUCK
    worst = next((status for status in (STUCK, TROUBLED) if status in parts.values()), OK)
    return {"status": worst, **parts, **counts}


def _of_outbox(dispatcher: str, kept_waiting: int, parked: int) -> str:
    """Mail that one recipient's server won't take is no sign that ours is stuck."""
    if dispatcher == STUCK or kept_waiting > 1 or (kept_waiting and dispatcher == TROUBLED):
        return STUCK
    return TROUBLED if kept_waiting or parked else dispatcher


def _of_loop(loop: Loop) -> str:
    if not loop.is_alive() or (loop.trouble and time.monotonic() - loop.troubled_since > PATIENCE):
        return STUCK
    return TROUBLED if loop.trouble else OK
