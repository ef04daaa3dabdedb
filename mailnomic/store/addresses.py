"""Addresses and their keys. They are kept out of the journal, which is public in part and never forgets."""

from dataclasses import dataclass, fields

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from mailnomic.store.schema import addresses, passes
from mailnomic.store.statements import Statement


@dataclass
class Address:
    address: str
    key: str
    person_id: int | None = None
    linked_at: float = 0.0
    idle_mails: int = 0  # in a row, with no command
    bounces: int = 0  # since its last proven mail
    invited: bool = False
    muted: bool = False
    suspended: bool = False
    digest: bool = False  # talk and proposals wait for the Day's results


_ALL = select(*(addresses.c[field.name] for field in fields(Address)))
_BY_ADDRESS = Statement(_ALL.where(addresses.c.address == bindparam("address")))
_BY_KEY = Statement(_ALL.where(addresses.c.key == bindparam("key")))
_BY_PERSON = Statement(_ALL.where(addresses.c.person_id == bindparam("person")).order_by(addresses.c.linked_at))
_LINKED = Statement(_ALL.where(addresses.c.person_id.is_not(None)).order_by(addresses.c.linked_at))


class AddressBook:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def _find(self, statement: Statement, **parameters: object) -> list[Address]:
        rows = statement.rows(self.connection, **parameters)
        return [Address(*row[:6], *map(bool, row[6:])) for row in rows]

    def get(self, address: str) -> Address | None:
        return next(iter(self._find(_BY_ADDRESS, address=address)), None)

    def with_key(self, key: str) -> Address | None:
        return next(iter(self._find(_BY_KEY, key=key)), None)

    def of(self, person_id: int) -> list[Address]:
        """Oldest first."""
        return self._find(_BY_PERSON, person=person_id)

    def main(self, person_id: int) -> Address | None:
        """Where a person's news goes."""
        return next((each for each in self.of(person_id) if not each.suspended), None)

    def all_main(self) -> dict[int | None, Address]:
        return {each.person_id: each for each in reversed(self._find(_LINKED)) if not each.suspended}

    def add(self, address: Address) -> Address:
        self.connection.execute(insert(addresses).values(vars(address)))
        return address

    def change(self, address: Address, **changes: object) -> None:
        if any(getattr(address, name) != value for name, value in changes.items()):
            vars(address).update(changes)
            self.connection.execute(update(addresses).where(addresses.c.address == address.address).values(changes))

    def sign_out(self, address: Address) -> None:
        self.connection.execute(delete(passes).where(passes.c.address == address.address))
