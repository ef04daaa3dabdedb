"""The templates. An operator can override any of them with a file of the same name under the game's own folder."""

from functools import cache
from typing import Any

from jinja2 import Environment, StrictUndefined, Template, select_autoescape

from mailnomic.config import Config
from mailnomic.engine.words import counted, listed, shortened
from mailnomic.mail.addresses import GameAddress
from mailnomic.mail.composing import Composer
from mailnomic.notices import views
from mailnomic.notices.overrides import Templates
from mailnomic.notices.quote_guard import echo


def environment(config: Config, **options: Any) -> Environment:
    made = Templates(
        config.path("templates"),
        autoescape=select_autoescape(["html", "svg", "xml"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        **options,
    )
    made.filters.update(echo=echo, counted=counted, listed=listed, shortened=shortened)
    made.globals.update(views=views, name=config.game.name, game_address=config.game.address, site=config.site_url)
    return made


class Renderer:
    def __init__(self, config: Config) -> None:
        self.composer = Composer(config.game.name, GameAddress(config.game.address), config.game.key_in == "subject")
        self._templates = environment(config)
        self._template = cache(self._load)

    def _load(self, name: str) -> Template:
        template = self._templates.get_template(f"mail/{name}")
        template.globals = dict(template.globals)  # each rendering copies these, and a ChainMap is slow to copy
        return template

    def render(self, template: str, **context: Any) -> str:
        return self._template(template).render(context).strip("\n") + "\n"
