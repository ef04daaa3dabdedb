"""The tables that hold the game as it stands: read into a state, and written from the facts that changed it."""

import json
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Table, bindparam, delete, insert, select, update

from mailnomic.engine.facts import CREATE, NOTE, Fact
from mailnomic.engine.ruleset import Ruleset
from mailnomic.engine.state import State
from mailnomic.store.journal import to_json
from mailnomic.store.schema import ENTITY_TABLES
from mailnomic.store.statements import Statement


class _Mapping:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = [column.name for column in table.columns if column.name not in ("id", "attributes")]
        self.json_columns = [column.name for column in table.columns if column.info.get("json")]
        this_row = table.c.id == bindparam("this")
        changes: dict[str, Any] = {name: bindparam(name) for name in (*self.columns, "attributes")}
        self.insert = Statement(insert(table))
        self.update = Statement(update(table).where(this_row).values(changes))
        self.delete = Statement(delete(table).where(this_row))

    def row(self, id: int, values: dict[str, Any]) -> dict[str, Any]:
        others = dict(values)
        row = {name: others.pop(name, None) for name in self.columns}
        row |= {name: to_json(row[name]) for name in self.json_columns if row[name] is not None}
        return row | {"id": id, "this": id, "attributes": to_json(others) if others else "{}"}

    def values(self, row: Any) -> dict[str, Any]:
        values = {name: row[name] for name in self.columns if row[name] is not None}
        values |= {name: json.loads(values[name]) for name in self.json_columns if name in values}
        return values | json.loads(row["attributes"]) if row["attributes"] != "{}" else values


_MAPPINGS = {name: _Mapping(table) for name, table in ENTITY_TABLES.items()}


def load(connection: Connection, rulesets: Sequence[Ruleset] = ()) -> State:
    state = State(rulesets)
    for name, mapping in _MAPPINGS.items():
        for row in connection.execute(select(mapping.table).order_by(mapping.table.c.id)).mappings():
            state.load(name, row["id"], mapping.values(row))
    return state


def save(connection: Connection, state: State, facts: list[Fact]) -> None:
    was_stored: dict[tuple[str, int], bool] = {}
    for fact in facts:
        if fact.op != NOTE:
            was_stored.setdefault((fact.subject, fact.entity), fact.op != CREATE)
    batches: dict[Statement, list[dict[str, Any]]] = {}
    for (table, id), stored in was_stored.items():
        mapping = _MAPPINGS[table]
        if entity := state.tables[table].get(id):
            batches.setdefault(mapping.update if stored else mapping.insert, []).append(mapping.row(id, entity.values))
        elif stored:
            batches.setdefault(mapping.delete, []).append({"this": id})
    for statement, rows in batches.items():
        statement.run(connection, rows)
