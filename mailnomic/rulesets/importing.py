"""Reads a ruleset as people keep them: the 1997 layout, numbered text or Markdown."""

import re
import textwrap
from itertools import zip_longest
from typing import NamedTuple

from mailnomic.engine.ruleset import FirstRule, Ruleset, numbered
from mailnomic.engine.words import fold, shortened
from mailnomic.language.message import MAX_TEXT, MAX_TITLE

_NUMBER = r"(?P<number>\d{1,6})"
_NUMBERED_TITLE = re.compile(rf"(?:rule\s*)?#?{_NUMBER}(?:/\d+)?(?:\s*[.):–—-]\s*|\s+|$)(?P<title>.*)", re.I)
_LAYOUTS = [
    *(re.compile(rf" {{0,3}}#{{{level}}}\s+(?P<heading>.+?)[\s#]*") for level in range(1, 5)),
    re.compile(r"(?P<heading>[*_]{0,2}\s*rule\s*#?\d{1,6}(?:/\d+)?(?:\s*[.):–—-].*|\s+(?-i:[^a-z\s]).*|[*_]*))", re.I),
    re.compile(r"(?P<heading>[*_]{0,2}\d{1,6}[.):](?:\s.*)?)"),
    re.compile(r"(?:\*\*|__)(?P<heading>[^*_]+)(?:\*\*|__):?"),
    re.compile(r"[-*•–]\s+(?P<heading>\S.*)"),
]


class BadRuleset(ValueError):
    pass


class _Heading(NamedTuple):
    line: int
    number: int | None
    title: str
    opening: str  # text that shared the heading's line


def read_ruleset(text: str, ruleset: Ruleset) -> list[FirstRule]:
    """Rules that bear a mechanic's title get that mechanic. Essential mechanics that it lacks are added at the end."""
    lines = _with_hash_headings(_respelt(textwrap.dedent(text.replace("\u00a0", " "))).splitlines())
    mechanics = [rule.mechanic for rule in ruleset.rules if rule.mechanic]
    by_title = {_key(title): m for m in mechanics for title in (m.title, m.known_as) if title}
    headings = _headings(lines, set(by_title))
    rules: list[FirstRule] = []
    for heading, end in zip(headings, [*(each.line for each in headings[1:]), len(lines)], strict=True):
        number = heading.number if heading.number is not None else rules[-1].number + 1 if rules else 1
        if number < 1 or any(rule.number == number for rule in rules):
            raise BadRuleset(f"line {heading.line + 1} makes a second Rule {number}" if number else "Rule 0 can't be")
        below = lines[heading.line + 1 : end]
        if _goes_on(lines[heading.line], below):
            heading = heading._replace(title="", opening=heading.opening or heading.title)
        body = textwrap.dedent("\n".join(below))
        body = re.sub(r"\n\s*([-*_])\1{2,}\s*$", "", f"{heading.opening}\n{body}").strip("\n").rstrip()
        if len(body) > MAX_TEXT:
            raise BadRuleset(f"Rule {number} is longer than {MAX_TEXT:,} characters")
        title = heading.title or shortened(body, 50)
        known = next((each for each in ruleset.rules if each.number == number), FirstRule(number, "", ""))
        is_the_same = known.cue and re.search(known.cue, f"{title} {body}", re.I)
        mechanic = by_title.get(_key(title)) or (known.mechanic if is_the_same else None)
        stated = re.search(r"(?i)[(\[](im)?mutable[)\]]", lines[heading.line]) if ruleset.has_immutable_rules else None
        taken = any(rule.mechanic is mechanic for rule in rules)
        rules.append(
            FirstRule(
                number,
                title,
                body or title,
                None if taken else mechanic,
                bool(stated[1]) if stated else known.immutable,
            )
        )
    lacking = [m for m in mechanics if m.essential and not any(rule.mechanic is m for rule in rules)]
    return rules + numbered(lacking, first=max(rule.number for rule in rules) + 1)


def _key(title: str) -> str:
    return re.sub(r"\W", "", re.sub(r"\(.*?\)", "", fold(title)))


def _goes_on(heading: str, below: list[str]) -> bool:
    """Whether what looks like a title is the first line of a wrapped paragraph."""
    unfinished = len(heading) > 45 and not heading.lstrip().startswith(("#", "*")) and heading[-1] not in ".:"
    return unfinished and bool(below and below[0].strip()) and (below[0].lstrip()[0].islower() or len(heading) > 62)


def _respelt(text: str) -> str:
    """Other games' headings become ones that `_LAYOUTS` knows: a wiki's, Agora's, and those numbered like 1.1."""
    text = re.sub(r"(?m)^(={1,4}) ?([^=\n]+?) ?\1[ \t]*$", lambda found: f"{'#' * len(found[1])} {found[2]}", text)
    text = re.sub(r"(?mi)^rule (\d+)(?:/\d+)? \(power ?=[^)\n]*\)[ \t]*\n[ \t]*(\S.*)", r"Rule \1: \2", text)
    if len(re.findall(r"(?m)^\d+\.\d+\.? +\S.{0,60}(?<![.,;])$", text)) > 1 and not re.search(
        r"(?mi)^(#|rule \d)", text
    ):
        text = re.sub(r"(?m)^\d+\.? +\S.{0,60}\n+(?=\d+\.\d)", "", text)  # a section's heading, which is no rule
        text = re.sub(r"(?m)^(\d+(?:\.\d+)+)\.? +(\S.*)", r"## \2 (\1)", text)
    return text


def _with_hash_headings(lines: list[str]) -> list[str]:
    """Markdown's underlined headings become the other sort."""
    lines = [line.rstrip() for line in lines]
    for at in range(1, len(lines)):
        alone = lines[at - 1] and (at == 1 or not lines[at - 2])
        if alone and re.fullmatch(r"={3,}|-{3,}", lines[at]) and not lines[at - 1].startswith("#"):
            lines[at - 1], lines[at] = f"{'#' if lines[at][0] == '=' else '##'} {lines[at - 1]}", ""
    return lines


def _headings(lines: list[str], known: set[str]) -> list[_Heading]:
    """A rule's own text may hold lists, so the layout is the one that finds most known titles, or else comes first."""
    layouts = []
    for layout in _LAYOUTS:
        found = [_heading(at, match["heading"]) for at, line in enumerate(lines) if (match := layout.fullmatch(line))]
        if found:
            layouts.append(_without_inner_lists(lines, found) if layout is _LAYOUTS[5] else found)
    if not layouts:
        raise BadRuleset('no rule was found in it. Begin each with a line such as "- Title", "1. Title" or "## Title"')

    def merit(found: list[_Heading]) -> tuple[int, bool, bool, int]:
        numbered = all(each.number is not None for each in found) and lines[found[0].line].lstrip().startswith("#")
        return sum(_key(each.title) in known for each in found), len(found) > 1, numbered, -found[0].line

    return max(layouts, key=merit)


def _without_inner_lists(lines: list[str], found: list[_Heading]) -> list[_Heading]:
    """Rule numbers rise, so a run that starts again from 1 is a list inside a rule. Where such a list reaches the
    next rule's number, the line that is set out like the first rule's heading is the rule."""

    def setting(heading: _Heading) -> tuple[bool, ...]:
        line = lines[heading.line]
        return (
            heading.line == 0 or not lines[heading.line - 1],
            line[0] in "*_",
            line[-1] in ".;,",
            bool(heading.opening),
        )

    kept, inner = found[:1], 0
    for each, following in zip_longest(found[1:], found[2:]):
        last = kept[-1].number or 0
        repeated = following is not None and following.number == each.number
        is_a_rule = (each.number or 0) > last and setting(each)[1:] == setting(kept[0])[1:] and not repeated
        is_a_rule = is_a_rule and (setting(each)[0] or not setting(kept[-1])[0] or len(kept) == 1)
        inner = inner + 1 if each.number == inner + 1 and not is_a_rule else 0
        if not inner:
            kept.append(each)
    return kept


def _heading(line: int, text: str) -> _Heading:
    numbered = _NUMBERED_TITLE.fullmatch(re.sub(r"^[*_]+(?=(rule\s*)?\d)", "", text.strip(), flags=re.I))
    number, rest = (int(numbered["number"]), numbered["title"]) if numbered else (None, text)
    if bold := re.fullmatch(r"(?:\*\*|__)?(.+?)(?:\*\*|__)[.:]?\s*(.*)", rest):
        return _Heading(line, number, bold[1].strip("*_ .:"), bold[2])
    rest = rest.strip("*_ ")
    is_prose = len(rest) > MAX_TITLE or (rest.endswith(".") and len(rest.split()) > 4)
    return _Heading(line, number, "", rest) if is_prose else _Heading(line, number, rest.rstrip(".:"), "")
