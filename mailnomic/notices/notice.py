"""One mail's contents, before it is rendered."""

from dataclasses import dataclass

from mailnomic.engine.content import Block


@dataclass
class Notice:
    name: str  # of the template by which a host can override its text
    subject: str
    blocks: list[Block]
    is_rich: bool = False  # it gets an HTML part
    thread: str = ""  # such as "p7": mail clients show all that share it as one conversation
    tag: str = ""  # what a reply to it is about; see `mail.threads`
    has_footer: bool = True
    shows_addresses: bool = False  # or else any in it are struck out
