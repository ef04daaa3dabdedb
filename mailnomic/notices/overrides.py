"""The operator's own templates. One that fails is logged and ours stands in, so that it never costs a move."""

import logging
import traceback
from collections.abc import MutableMapping
from functools import cached_property
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, Template, TemplateNotFound, TemplateSyntaxError

from mailnomic.files import DATA, OperatorError

log = logging.getLogger("mailnomic.templates")
BUILT_IN = DATA / "templates"
_SUFFIXES = {".txt", ".html", ".xml", ".css", ".svg"}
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
            templates.loader.report(_rendering_fault(templates.loader.folder, error))
            return text


class Templates(Environment):
    """Those in `folder`, and ours for the rest."""

    template_class = _Template
    loader: _Loader

    def __init__(self, folder: Path, **options: Any) -> None:
        super().__init__(loader=_Loader(folder), **options)

    @cached_property
    def built_in(self) -> Environment:
        return self.overlay(loader=self.loader.ours)


def check_overrides(folder: Path, templates: Environment) -> int:
    """Their syntax and encoding. Returns how many there are, leaving out what editors and file managers put there."""
    files = [file for file in sorted(folder.rglob("[!.]*")) if file.suffix in _SUFFIXES and file.is_file()]
    for file in files:
        # Compiling finds unknown filters too, but /play has some of its own.
        check = templates.parse if file.is_relative_to(folder / "play") else templates.compile
        try:
            check(file.read_text(encoding="utf-8-sig"))
        except _UNLOADABLE as error:
            raise OperatorError(_loading_fault(file, error)) from None
    return len(files)
