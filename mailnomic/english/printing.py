"""Says a tree back in plain English. What it prints can be read again, and gives the same tree."""

import re
from collections.abc import Callable
from typing import Any

from mailnomic.engine.settings import shown
from mailnomic.engine.words import listed, one, plural, singular
from mailnomic.english import tree
from mailnomic.english.tree import OTHER, PLAYER, SELF, Tree
from mailnomic.english.vocabulary import Vocabulary
from mailnomic.mechanics import amending

_TESTS = {
    "at_least": "at least",
    "more_than": "more than",
    "at_most": "at most",
    "fewer_than": "fewer than",
    "exactly": "exactly",
}
_SHARES = {2: "half", 3: "third", 4: "quarter", 5: "fifth", 10: "tenth"}
_CAUSES = {"reward": "an accepted proposal", "rejection": "a rejected proposal", "purchase": "buying anything"}
_PLAIN_ACTS = {
    "win": "wins the game",
    "faint": "falls unconscious until dawn",
    "wake": "wakes up",
    "exalt": "is Exalted",
}
# Small conventions, each with what calls for it.
_NOTES: dict[str, Callable[[Tree], object]] = {
    "This happens only once.": lambda each: each[0] == "once",
    "It holds for those who qualify already, and what it gives is for good.": lambda each: each[0] == "as_soon_as",
    "Someone who has too few loses what there is.": lambda each: (
        each[0] in ("lose", "give", "take") and type(each[1]) is int and each[1] > 1
    ),
    "The move is refused if the price can't be paid.": lambda each: each[0] == "pay",
    "The Days that are counted include today.": lambda each: each[0] == "did" and each[3] and not each[4],
    "In a tie, it applies to all who are tied.": lambda each: each[0] in ("most", "fewest") and not each[3],
    "The limit is for each player.": lambda each: each[0] == "limit",
    "This is besides what other rules give or take.": lambda each: each[0] == "judged",
}


def lines(vocabulary: Vocabulary, clauses: list[Tree]) -> list[str]:
    """The reading that people are shown, with its conventions and any rule that it changes."""
    parts = [each for each in tree.within(clauses) if each and isinstance(each[0], str) and len(each) > 1]
    notes = [note for note, applies in _NOTES.items() if any(map(applies, parts))]
    changes = [line for each in clauses for line in amending.before_and_after(vocabulary.game, each)]
    return [
        *(sentences(vocabulary, clauses) or ["It is read as part of the sentence before it."]),
        *changes,
        *([" ".join(notes)] if notes else []),
    ]


def sentences(vocabulary: Vocabulary, clauses: list[Tree]) -> list[str]:
    vocabulary = vocabulary.with_clauses(clauses)
    said = [_Printer(vocabulary, clause).clause() for clause in clauses]
    return [
        each[0].upper() + (each[1:] if clause[0] in ("amend", "append") else re.sub(r",(?=[,;]|$)", "", each[1:]) + ".")
        for each, clause in zip(said, clauses, strict=True)
    ]


def third_person(verb: str) -> str:
    first, space, rest = verb.partition(" ")
    first = (
        first[:-1] + "ies"
        if re.search(r"[^aeiou]y$", first)
        else first + ("es" if re.search(r"(s|x|ch|sh|o)$", first) else "s")
    )
    return first + space + rest


class _Printer:
    def __init__(self, vocabulary: Vocabulary, clause: Tree) -> None:
        self.vocabulary, self.whole = vocabulary, clause
        self.has_two = any(
            OTHER in each for each in tree.within(clause[2:] if clause[0] == "move" else clause)
        ) or clause[2:3] == [["player"]]
        self.unnamed = False  # the player has yet to be brought in, as "a player"
        self.subject: Any = None

    def clause(self) -> str:
        sort, *terms = self.whole
        return str(getattr(self, f"_{sort}")(*terms))

    # Setting up

    def _kind(self, name: str, family: str, flags: list[str]) -> str:
        sort = one(f"{'secret ' * ('secret' in flags)}{family}")
        return f"there is {sort} called {name}" + ", which may be negative" * ("negative" in flags)

    def _price(self, kind: str, amount: int, currency: str) -> str:
        return f"{one(kind)} costs {self._goods(amount, currency)}"

    def _start(self, kind: str, amount: int) -> str:
        return f"each player starts with {self._goods(amount, kind)}"

    def _trait(self, name: str, values: list[str], first: str, of_the_game: bool) -> str:
        return (
            f"{'the game' if of_the_game else 'each player'} has {one(name)}, which "
            f"is {listed(values, 'or')}, and starts as {first}"
        )

    def _total(self, name: str, first: int) -> str:
        return f"the game has a number called {name}, which starts at {first}"

    def _setting(self, name: str, value: Any) -> str:
        return f"the setting {name} is {shown(value)}"

    def _repeal(self, number: int) -> str:
        return f"Repeal Rule {number}"

    def _transmute(self, number: int) -> str:
        return f"Transmute Rule {number}"

    def _replace(self, number: int, old: str, new: str) -> str:
        return f'in Rule {number}, replace "{old}" with "{new}"'

    def _amend(self, number: int, text: str) -> str:
        return f"Amend Rule {number} to read: {text}"

    def _append(self, number: int, text: str) -> str:
        return f"Add to Rule {number}: {text}"

    # Laws

    def _once(self, statements: list[Tree]) -> str:
        return f"when this rule takes effect, {self._statements(statements)}"

    def _when(self, event: Tree, condition: Tree | None, statements: list[Tree], first_only: str | None) -> str:
        ware, condition = _apart(condition, "ware")
        self.unnamed = event[0] in ("dawn", "dusk") and len(event) > 1
        if first_only:
            doer = f"the first player to {self._deed(event[1], ware)}{' each Day' * (first_only == 'day')}"
            return f"{self._if(condition)}{doer} {self._statements(statements, PLAYER)}"
        return f"{self._event(event, ware)}, {self._if(condition)}{self._statements(statements)}"

    def _event(self, event: Tree, ware: Tree | None) -> str:
        sort = event[0]
        if sort in ("dawn", "dusk"):
            return "at dawn" if sort == "dawn" else "at the end of each Day"
        if sort == "deed":
            return f"whenever a player {third_person(self._deed(event[1], ware))}"
        if sort in ("gain", "loss"):
            return f"whenever a player {'gains' if sort == 'gain' else 'loses'} any {self._many(event[1])}"
        if sort == "judged":
            return f"whenever a player's proposal is {listed(event[1], 'or').replace(',', ' or')}"
        return "whenever a rule is repealed" if sort == "repealed" else f"whenever {event[1]} happens"

    def _deed(self, name: str, ware: Tree | None) -> str:
        deed = self.vocabulary.deeds.get(name)
        what = (
            f"any {self._many(ware[1])}"
            if ware
            else "anything"
            if deed and deed.has_a_ware and not deed.done_to
            else ""
        )
        whom = "another player" if self.has_two or name.endswith(" to") else ""
        if name == "give":
            return f"give {what or 'anything'}{' to another player' * bool(whom)}"
        return " ".join(filter(None, [name, whom, "of" * bool(whom and what), what]))

    def _if(self, condition: Tree | None) -> str:
        return f"if {self._condition(condition)}, " if condition else ""

    def _as_soon_as(self, condition: Tree, statements: list[Tree], first_only: str | None) -> str:
        if first_only:
            return f"the first player who {self._predicate(condition)} {self._statements(statements, PLAYER)}"
        self.unnamed = True
        return f"as soon as {self._condition(condition)}, {self._statements(statements)}"

    def _while(self, condition: Tree, title: str) -> str:
        self.unnamed = True
        return f"while {self._condition(condition)}, that player holds the title {title}"

    def _move(self, verb: str, thing: Tree | None, condition: Tree | None, statements: list[Tree]) -> str:
        what = (
            ""
            if not thing
            else " another player"
            if thing == ["player"]
            else f" {thing[1]}"
            if thing[0] == "noun"
            else f" to {listed(thing[2], 'or')}"
        )
        only = f" only if {self._condition(condition)}" if condition else ""
        return f"a player may {verb}{what}{only}" + (
            f", whereupon {self._statements(statements)}" if statements else ""
        )

    def _ban(self, name: str, condition: Tree | None, often: str = "") -> str:
        ware, condition = _apart(condition, "ware")
        return f"a player may not {self._deed(name, ware)}{often}" + (
            f" if {self._condition(condition)}" if condition else ""
        )

    def _limit(self, name: str, condition: Tree | None, times: int, period: str | int) -> str:
        often = {1: "once", 2: "twice"}.get(times, f"{times} times")
        span = {"day": "a Day", "game": "in the game"}.get(str(period), f"every {period} Days")
        return self._ban(name, condition, f" more than {often} {span}")

    def _cap(self, kind: str, most: int, condition: Tree | None) -> str:
        who = f" who {self._predicate(condition)}" if condition else ""
        return f"no player{who} may have more than {self._goods(most, kind)}"

    def _instead(
        self, way: str, kind: str, cause: str | None, condition: Tree | None, amount: Any, statements: list[Tree]
    ) -> str:
        (ware, condition), verb = _apart(condition, "ware"), "gain" if way == "gain" else "lose"
        deeds = [deed.nouns[0] for deed in self.vocabulary.deeds.values() if deed.cause == cause and deed.nouns]
        why = "" if not cause else f" for buying {one(ware[1])}" if ware else f" for {_CAUSES.get(cause) or deeds[0]}"
        rate = self._statements(statements) if statements else f"that player {verb}s {self._rate(amount, kind)}"
        return (
            f"whenever a player would {verb} "
            f"{self._many(kind)}{why}{f' and {self._condition(condition)}' if condition else ''}, {rate} instead"
        )

    def _rate(self, amount: Any, kind: str) -> str:
        if type(amount) is int:
            return self._goods(amount, kind) if amount else "nothing"
        if amount[0] == "plus":
            return f"{abs(amount[2])} {'more' if amount[2] > 0 else 'fewer'}"
        return (
            f"{amount[1]} times as many"
            if amount[0] == "times"
            else f"{_fraction(*amount[2:4])} as many, rounded {amount[4]},"
        )

    def _verdict(self, condition: Tree, verdict: str, statements: list[Tree]) -> str:
        return f"{self._if(condition)}the proposal is {verdict}" + (
            f", and {self._statements(statements)}" if statements else ""
        )

    # Statements

    def _statements(self, statements: list[Tree], said: Any = None) -> str:
        """`said` is someone who has just been named, and so isn't named again at the start."""
        return ", and ".join(self._statement(each, said if not at else None) for at, each in enumerate(statements))

    def _statement(self, statement: Tree, said: Any) -> str:
        sort, *terms = statement
        if sort == "if":
            return f"{self._if(terms[0])}{self._statements(terms[1])}" + (
                f"; otherwise {self._statements(terms[2])}" if terms[2] else ""
            )
        if sort == "expire":
            return "this rule is repealed"
        if sort == "total":
            return f"the {terms[0]} {self._change(terms[1], ['total', terms[0]])}"
        if sort == "game_trait":
            act = terms[1]
            return f"the {terms[0]} " + (
                f"becomes {act[2]}" if act[0] == "trait" else f"goes {'up' if act[2] > 0 else 'down'} by {abs(act[2])}"
            )
        who, condition, acts, otherwise = terms
        subject = "" if who == said else f"{self._who(who)} "
        outer, self.subject = self.subject, SELF if isinstance(who, list) and who[0] != "named" else who
        words = self._acts(subject, acts) + (f" if {self._condition(condition)}" if condition else "")
        words += f"; otherwise {self._acts('', otherwise)}" if otherwise else ""
        self.subject = outer
        return words

    def _acts(self, subject: str, acts: list[Tree]) -> str:
        return subject + " and ".join(map(self._act, acts))

    def _change(self, value: Any, old: Tree) -> str:
        if type(value) is int:
            return f"is set to {value}"
        if value[0] == "plus" and value[1] == old and type(value[2]) is int:
            return f"goes {'up' if value[2] >= 0 else 'down'} by {abs(value[2])}"
        return (
            "is doubled"
            if value[0] == "times"
            else f"is halved, rounded {value[4]}"
            if value[0] == "share"
            else f"goes up by {self._measure(value[2])}"
        )

    def _act(self, act: Tree) -> str:
        sort, *terms = act
        if sort in _PLAIN_ACTS:
            return _PLAIN_ACTS[sort]
        if sort in ("gain", "lose", "pay"):
            return f"{sort}s {self._goods(*terms)}"
        if sort == "give":
            return f"gives {self._goods(*terms[:2])} to {self._who(terms[2])}"
        if sort == "take":
            outer, self.subject = self.subject, terms[2]
            goods, self.subject = self._goods(*terms[:2]), outer
            return f"takes {goods} from {self._who(terms[2])}"
        if sort == "set":
            return f"has their {terms[0]} " + self._change(terms[1], []).removeprefix("is ")
        if sort == "step":
            return f"goes {'up' if terms[1] > 0 else 'down'} {abs(terms[1])} {terms[0]}"
        return (
            f"becomes {terms[1]}"
            if sort == "trait"
            else f"is told privately how many {self._many(terms[1])} {self._who(terms[0])} has"
        )

    # Nouns

    def _who(self, who: Any) -> str:
        if isinstance(who, list):
            described = f" who {self._predicate(who[1])}" if who[0] != "named" and who[1] else ""
            return (
                str(who[2]) if who[0] == "named" else f"{'each' if who[0] == 'each' else 'a random'} player{described}"
            )
        if who == PLAYER and self.unnamed:
            self.unnamed = False
            return "a player"
        if (who == PLAYER and self.whole[0] == "verdict") or (self.whole[1:2] == [["repealed"]] and who == PLAYER):
            return "its author"
        return (
            "they"
            if who == SELF
            else "the other player"
            if who == OTHER
            else "the first player"
            if self.has_two
            else "that player"
        )

    def _whose(self, who: Any) -> str:
        return "their" if who in (SELF, self.subject) else f"{self._who(who)}'s"

    def _counted(self, amount: int, kind: str) -> str:
        noun = self.vocabulary.kind(kind)
        is_a_thing = noun is None or noun.family not in ("counter", "currency")
        return f"{amount} {singular(kind) if amount == 1 else self._many(kind) if is_a_thing else kind}"

    def _many(self, kind: str) -> str:
        noun = self.vocabulary.kind(kind)
        return noun.name if noun and noun.family in ("counter", "currency") else plural(kind)

    def _is_a_title(self, kind: str) -> bool:
        return (noun := self.vocabulary.kind(kind)) is not None and noun.family == "title"

    def _goods(self, amount: Any, kind: str) -> str:
        if type(amount) is int:
            return f"the title {kind}" if self._is_a_title(kind) and amount == 1 else self._counted(amount, kind)
        if amount[0] == "least":
            return f"{self._goods(amount[1], kind).rstrip(',')}, up to a maximum of {amount[2]},"
        if amount[0] == "roll":
            return f"{amount[1]}d{amount[2]} {kind}"
        each, held = amount[1:] if amount[0] == "times" and type(amount[1]) is int else (1, amount)
        count = held[1] if held[0] == "share" else held
        if count[0] == "count" and count[2] == kind and each == 1 and (held is count or held[3] in (*_SHARES, 100)):
            part = "all" if held is count else _fraction(*held[2:4])
            return f"{part} of {self._whose(count[1])} {self._many(kind)}" + (
                f", rounded {held[4]}," if held is not count else ""
            )
        if count[0] == "count" and count[1] in (SELF, self.subject) and (held is count or held[2] == 1):
            per = f"each {singular(count[2])}" if held is count else f"every {self._counted(held[3], count[2])}"
            return f"{self._counted(each, kind)} for {per} they have" + (
                f", rounded {held[4]}," if held is not count else ""
            )
        return f"{self._many(kind)} equal to {self._measure(amount)}"

    def _measure(self, value: Any) -> str:
        sort, *terms = value
        if sort == "stock":
            return f"the number of {self._many(terms[0])} in the game"
        if sort == "plus":
            b = terms[1]
            is_less = b < 0 if type(b) is int else b[:2] == ["times", -1]
            second = abs(b) if type(b) is int else self._measure(b[2] if is_less else b)
            return f"{self._measure(terms[0])} {'minus' if is_less else 'plus'} {second}"
        if sort == "times":
            return f"{terms[0]} times {self._measure(terms[1])}"
        if sort == "share":
            return f"{_fraction(*terms[1:3])} of {self._measure(terms[0])}, rounded {terms[3]},"
        if sort == "count":
            return f"the number of {self._whose(terms[0])} {self._many(terms[1])}"
        return (
            f"the {terms[0]}"
            if sort == "total"
            else {"amount": "that many", "day": "the Day number", "players": "the number of players"}[sort]
        )

    # Conditions

    def _joined(self, condition: Tree, say: Callable[[Tree], str]) -> str:
        return f" {condition[0]} ".join(
            f"[{say(each)}]" if each[0] in ("and", "or") else say(each) for each in condition[1:]
        )

    def _condition(self, condition: Tree) -> str:
        if condition[0] in ("and", "or"):
            return self._joined(condition, self._condition)
        denied, (sort, *terms) = condition[0] == "not", condition[1] if condition[0] == "not" else condition
        left = terms[1] if sort == "compare" else [None]
        if left[0] in ("day", "total", "amount"):
            subject = "the amount" if left[0] == "amount" else self._measure(left)
            return f"{subject} is {'not ' * denied}{_TESTS[terms[0]]} {terms[2]}"
        if left[0] == "length":
            return f"the proposal has {_TESTS[terms[0]]} {terms[2]} {left[1]}"
        if sort == "mentions":
            return f'the proposal {"does not contain" if denied else "contains"} "{terms[0]}"'
        if sort == "day_multiple":
            return f"the Day number is {'not ' * denied}" + ("odd" if terms[1] else f"a multiple of {terms[0]}")
        if sort in ("verdict", "chance", "ware"):
            return {
                "verdict": "the proposal would be {}",
                "chance": "a {} in {} chance comes up",
                "ware": "it is of {}",
            }[sort].format(*terms)
        who = left[1] if sort == "compare" else terms[0]
        if who is None:
            return (
                f"the {terms[1]} is {'not ' * denied}{terms[2]}"
                if sort == "is"
                else f"{'nobody' if denied else 'somebody'} {self._predicate([sort, *terms])}"
            )
        words = f"{self._who(who)} {self._predicate(condition)}"
        return re.sub(
            r"^they (has|is|does)\b",
            lambda found: "they " + {"has": "have", "is": "are", "does": "do"}[found[1]],
            words,
        )

    def _predicate(self, condition: Tree) -> str:
        if condition[0] in ("and", "or"):
            return self._joined(condition, self._predicate)
        denied, (sort, *terms) = condition[0] == "not", condition[1] if condition[0] == "not" else condition
        be, have = "is not" if denied else "is", "does not have" if denied else "has"
        if sort == "compare":
            return self._comparison(have, *terms)
        if sort in ("most", "fewest"):
            more = "more" if sort == "most" else "fewer"
            return (
                f"{have} {more} {self._many(terms[1])} than any other player"
                if terms[2]
                else f"{have} the {sort} {self._many(terms[1])}"
            )
        if sort == "did":
            _, name, start, end, passive = terms
            when = (
                ""
                if start is None
                else " today"
                if not start
                else " yesterday"
                if end
                else f" in the last {start + 1} Days"
            )
            return f"{'has not' if denied else 'has'} {'been ' * passive}{_participle(name.removesuffix(' to'))}{when}"
        if sort == "awake":
            return "is unconscious" if denied else "is conscious"
        if sort == "siblings":
            return f"{be} owned by the same person"
        if sort == "same":
            return f"{be} {self._who(terms[1])}"
        return f"{be} {terms[2]}'s player" if sort == "of" else f"{be} {terms[2]}"

    def _comparison(self, have: str, test: str, left: Tree, right: Any) -> str:
        kind = left[2]
        if isinstance(right, list):
            return f"{have} {_TESTS[test].split()[0]} {self._many(kind)} than {self._who(right[1])}"
        if self._is_a_title(kind) and (test, right) in (("at_least", 1), ("at_most", 0)):
            return f"is {'not ' * (not right)}{one(kind)}"
        return (
            f"{have} no {self._many(kind)}"
            if (test, right) == ("at_most", 0)
            else f"{have} {_TESTS[test]} {self._counted(right, kind)}"
        )


def _participle(verb: str) -> str:
    first, space, rest = verb.partition(" ")
    irregular = {
        "make": "made",
        "give": "given",
        "buy": "bought",
        "rob": "robbed",
        "fall": "fallen",
        "wake": "woken",
        "become": "become",
    }
    return irregular.get(first, first.removesuffix("e") + "ed") + space + rest


def _fraction(parts: int, of: int) -> str:
    return (
        f"{parts}%" if of == 100 else "half" if (parts, of) == (1, 2) else f"{parts} {_SHARES[of]}{'s' * (parts > 1)}"
    )


def _apart(condition: Tree | None, sort: str) -> tuple[Tree | None, Tree | None]:
    parts = [] if not condition else condition[1:] if condition[0] == "and" else [condition]
    return next((each for each in parts if each[0] == sort), None), tree.all_of(
        each for each in parts if each[0] != sort
    )
