"""The operator's own templates. One that fails is logged and ours stands in, so that it never costs a move."""

import logging
import traceback
from collections.abc import MutableMapping
from functools import cached_property
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, Template, TemplateNotFound, TemplateSyntaxError, meta, nodes

from mailnomic.engine.game import Game
from mailnomic.engine.words import listed
from mailnomic.files import DATA

log = logging.getLogger("mailnomic.templates")
BUILT_IN = DATA / "templates"
_SUFFIXES = {".txt", ".html", ".xml", ".css", ".svg", ".js"}
_NOTICES = {
    f"{name}.txt"
    for name in """announcement apology challenge docket fault notice receipt remark results sign_in tell welcome
    word""".split()
}
_OF_A_GAME = {*dir(Game), "state"}
_UNLOADABLE = (TemplateSyntaxError, UnicodeDecodeError, OSError)


def _fault(file: Path | str, line: int | None, cause: object) -> str:
    return f"The template {file} has a mistake on line {line}: {str(cause).rstrip('.')}."


def _loading_fault(file: Path, error: Exception) -> str:
    if isinstance(error, TemplateSyntaxError):
        return _fault(file, error.lineno, error.message)
    if isinstance(error, UnicodeDecodeError):
        return _fault(file, error.object.count(b"\n", 0, error.start) + 1, "it is not saved as UTF-8")
    return f"The template {file} can't be read: {getattr(error, 'strerror', error)}."


def _rendering_fault(folder: Path, error: Exception) -> str:
    """Jinja puts the templates' own lines in a traceback. Ours may be the only ones, if it lacks a part of theirs."""
    frames = traceback.extract_tb(error.__traceback__)[::-1]
    for frame in frames:
        if Path(frame.filename).is_relative_to(folder):
            return _fault(frame.filename, frame.lineno, f"{type(error).__name__}: {error}")
    ours = next((frame for frame in frames if Path(frame.filename).is_relative_to(BUILT_IN)), frames[0])
    return f"A template in {folder} lacks what {ours.filename} needs on line {ours.lineno}: {error}."


class _Loader(FileSystemLoader):
    def __init__(self, folder: Path) -> None:
        super().__init__([folder, BUILT_IN], encoding="utf-8-sig")
        self.folder, self.ours = folder, FileSystemLoader(BUILT_IN)
        self._reported: set[str] = set()

    def load(self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None) -> Template:
        try:
            return super().load(environment, name, globals)
        except TemplateNotFound:
            raise
        except _UNLOADABLE as error:
            self.report(_loading_fault(self.folder / name, error))
            return self.ours.load(environment, name, globals)

    def report(self, fault: str) -> None:
        """Once, as the same fault would meet every mail or page."""
        if fault not in self._reported:
            self._reported.add(fault)
            log.error("%s The built-in template stands in.", fault)


class _Template(Template):
    environment: "Templates"

    def render(self, *args: Any, **kwargs: Any) -> str:
        try:
            return super().render(*args, **kwargs)
        except Exception as error:
            templates = self.environment
            # If ours fails too, the operator is not to blame, and the error goes on its way.
            text = Template.render(templates.built_in.get_template(str(self.name)), *args, **kwargs)
            templates.report(error)
            return text


class Templates(Environment):
    """Those in `folder`, and ours for the rest."""

    template_class = _Template
    loader: _Loader

    def __init__(self, folder: Path, **options: Any) -> None:
        super().__init__(loader=_Loader(folder), **options)

    def report(self, error: Exception) -> None:
        """Of a host's template that failed as it was rendered."""
        unloadable = isinstance(error, TemplateNotFound) and (self.loader.folder / str(error.name)).exists()
        if not unloadable:  # which is reported already
            self.loader.report(_rendering_fault(self.loader.folder, error))

    @cached_property
    def built_in(self) -> Environment:
        return self.overlay(loader=self.loader.ours)


def overrides_in(folder: Path) -> list[Path]:
    """Leaving out what editors and file managers put there."""
    return [file for file in sorted(folder.rglob("[!.]*")) if file.suffix in _SUFFIXES and file.is_file()]


def misfits(folder: Path, templates: Environment) -> list[str]:
    """What is wrong with each of the host's templates that can't be used."""
    faults = []
    for file in overrides_in(folder):
        try:
            tree = templates.parse(file.read_text(encoding="utf-8-sig"))
            if lacking := _lacking(templates, folder, file.relative_to(folder), tree):
                faults.append(f"The template {file} no longer fits: {lacking}.")
        except _UNLOADABLE as error:
            faults.append(_loading_fault(file, error))
    return faults


def _lacking(templates: Environment, folder: Path, name: Path, tree: nodes.Template) -> str:
    """What it uses that we don't supply."""
    if name.parts[0] == "mail" and not (BUILT_IN / name).exists() and name.name not in _NOTICES:
        return "no mail is made from a template of that name"
    for other in filter(None, meta.find_referenced_templates(tree)):
        if not ((folder / other).exists() or (BUILT_IN / other).exists()):
            return f"there is no template {other}"
    given = {"body", "game", "reader", "closing_time"} if name.name in _NOTICES else _used_by_ours(templates)
    unknown = meta.find_undeclared_variables(tree) - given - set(templates.globals)
    for each in tree.find_all(nodes.Getattr):
        if isinstance(each.node, nodes.Name) and each.node.name == "game" and each.attr not in _OF_A_GAME:
            unknown.add(f"game.{each.attr}")
    return f"it uses {listed(sorted(unknown))}, which it is not given" if unknown else ""


def _used_by_ours(templates: Environment) -> set[str]:
    trees = (templates.parse(file.read_text(encoding="utf-8")) for file in overrides_in(BUILT_IN))
    return {name for tree in trees for name in meta.find_undeclared_variables(tree)}
