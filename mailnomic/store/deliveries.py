"""Who was sent each proposal and remark at once. Everyone else gets it with the Day's results."""

import json

from sqlalchemy import Connection, delete, insert, select

from mailnomic.store.schema import deliveries


def record(connection: Connection, item: str, day: int, people: list[int]) -> None:
    connection.execute(delete(deliveries).where(deliveries.c.item == item))
    connection.execute(insert(deliveries).values(item=item, day=day, people=json.dumps(people)))


def made_on(connection: Connection, day: int) -> dict[str, set[int]]:
    """Older ones are forgotten, but for a few that an undo could make today's again."""
    connection.execute(delete(deliveries).where(deliveries.c.day < day - 7))
    rows = connection.execute(select(deliveries.c.item, deliveries.c.people).where(deliveries.c.day == day))
    return {item: set(json.loads(people)) for item, people in rows}
