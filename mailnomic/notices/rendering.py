"""Renders notices as text and as HTML mail, and sets up the templates that the pages use too."""

from dataclasses import replace
from typing import Any, NamedTuple

from jinja2 import StrictUndefined, Template, select_autoescape
from markupsafe import Markup

from mailnomic.config import Config
from mailnomic.engine.content import Block, Heading, Link, Text
from mailnomic.engine.entities import Person
from mailnomic.engine.game import Game
from mailnomic.engine.words import counted, listed, shortened
from mailnomic.language.message import OUR_OPENING
from mailnomic.mail.addresses import GameAddress
from mailnomic.mail.auto_replies import safe_to_reply_to
from mailnomic.mail.composing import Composer, Draft
from mailnomic.notices import parts, views
from mailnomic.notices.notice import Notice
from mailnomic.notices.overrides import Templates
from mailnomic.notices.quote_guard import MARK, GuardedLine, guard


def environment(config: Config, **options: Any) -> Templates:
    made = Templates(
        config.path("templates"),
        autoescape=select_autoescape(["html", "svg", "xml"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        **options,
    )
    made.filters.update(
        sort_of=lambda block: type(block).__name__.lower(), counted=counted, listed=listed, shortened=shortened
    )
    made.globals.update(views=views, name=config.game.name, game_address=config.game.address, site=config.site_url)
    return made


class Piece(NamedTuple):
    """Some blocks, rendered. A large game's results are put together from pieces that their readers share."""

    text: str
    html: str


class Renderer:
    def __init__(self, config: Config) -> None:
        self.config, self.address = config, GameAddress(config.game.address)
        self.composer = Composer(config.game.name, self.address, config.game.key_in == "subject")
        self._templates = environment(config)
        self._overridden = {file.stem for file in config.path("templates").glob("mail/*.txt")}

    def scrubbed(self, blocks: list[Block]) -> list[Block]:
        """With every address but the game's struck out."""
        return [
            replace(block, text=self.address.alone_in(block.text))
            if "@" in block.text or "%40" in block.text
            else block
            for block in blocks
        ]

    def piece(self, game: Game, blocks: list[Block], is_rich: bool, shows_addresses: bool = False) -> Piece:
        blocks = [
            each for each in parts.in_the_games_style(game, blocks) if not isinstance(each, Link) or self._url(each)
        ]
        blocks = blocks if shows_addresses else self.scrubbed(blocks)
        guarded = list(zip(blocks, guard(game, blocks), strict=True))
        html = self._templates.get_template("mail/blocks.html").render(blocks=guarded, url=self._url) if is_rich else ""
        return Piece(self._as_text(guarded), html)

    def _url(self, link: Link) -> str:
        """None where the reader couldn't reach it."""
        base = self.config.public_web_url if link.path.startswith("play/") else self.config.site_url
        return base + link.path if base else ""

    def _as_text(self, guarded: list[tuple[Block, list[GuardedLine]]]) -> str:
        lines: list[str] = []
        above: Block | None = None
        for block, own in guarded:
            if above and isinstance(block, Heading | Text | Link) and not isinstance(above, Heading):
                lines.append("")
            texts = [(MARK + line.text).rstrip() if line.is_marked else line.text for line in own]
            if isinstance(block, Link):
                texts = [f"{' '.join(texts)}: {self._url(block)}"]
            lines += map(str.upper, texts) if isinstance(block, Heading) else texts
            above = block
        return "\n".join(lines)

    def draft(self, game: Game, notice: Notice, pieces: list[Piece], reader: Person | None, when: str) -> Draft:
        """`when` says when the Day closes."""
        hint = 'Reply to make a move, or send "help".'
        footer = [when, hint] if notice.has_footer else []
        site = [self.config.site_url] if footer and self.config.site_url else []
        text = "\n\n".join(filter(None, [*(piece.text for piece in pieces), "\n".join(footer + site)]))
        if notice.name in self._overridden:
            text = self._as_the_host_wants(notice.name, game, body=text, reader=reader, closing_time=when)
        opening = OUR_OPENING if notice.thread else ""
        subject = safe_to_reply_to(shortened(f"[{self.config.game.name}] {self.address.alone_in(notice.subject)}", 199))
        draft = Draft(subject, f"{opening}{text}\n", thread=notice.thread, tag=notice.tag, game=game.realm.number)
        if notice.is_rich and notice.name not in self._overridden:
            body = Markup("".join(piece.html for piece in pieces))
            layout = self._templates.get_template("mail/layout.html")
            draft.html = layout.render(subject=subject, opening=opening, body=body, footer=footer)
        return draft

    def _as_the_host_wants(self, name: str, game: Game, body: str, **context: Any) -> str:
        """One that fails is logged, and our own text goes."""
        try:
            text = Template.render(self._templates.get_template(f"mail/{name}.txt"), game=game, body=body, **context)
        except Exception as error:
            self._templates.report(error)
            return body
        lines = [line for (line,) in guard(game, [Text(each or " ") for each in text.strip("\n").splitlines()])]
        ours = set(body.splitlines())
        pairs = zip(text.strip("\n").splitlines(), lines, strict=True)
        return "\n".join(raw if raw in ours else (MARK * line.is_marked + line.text).rstrip() for raw, line in pairs)
