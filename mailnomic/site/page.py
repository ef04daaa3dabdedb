"""One file of the site, before it is rendered."""

import json
from typing import Any, NamedTuple

from mailnomic.mail.addresses import GameAddress


class Page(NamedTuple):
    path: str
    template: str
    context: dict[str, Any]


def search_index(name: str, entries: list[tuple[str, str, str]], address: GameAddress) -> Page:
    """Each entry is a path, a title and a text. It is a script and not JSON, which a page on disk could not fetch."""
    clean = [[path, *(address.alone_in(" ".join(each.split())) for each in words)] for path, *words in entries]
    return Page(
        f"search/{name}.js", "entries.js", {"entries": json.dumps(clean, ensure_ascii=False).replace("<", "\\x3c")}
    )
