"""Builds the phrases of a sentence: people, amounts and conditions. They are one job, as each may hold the others."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, cast

from mailnomic.engine.deeds import Deed
from mailnomic.engine.words import singular
from mailnomic.english import tree
from mailnomic.english.scope import Scope, Someone, Unreadable, child, children, nodes, unreadable
from mailnomic.english.tree import OTHER, PLAYER, SELF, Tree, all_of, any_of, compare, negation
from mailnomic.english.vocabulary import Noun
from mailnomic.language.comparing import TESTS, comparison_in, count_in
from mailnomic.language.parsing import Node, Word

PEOPLE = (
    "someone",
    "everyone",
    "doer",
    "done_to",
    "that_player",
    "pronoun",
    "named",
    "extreme",
    "chosen",
    "first",
    "author",
    "siblings",
)
COMPARISONS = (*TESTS, "none", "some")
VERDICTS = ("accepted", "rejected", "ignored", "decided")
COUNTS = ("NUMBER", "one")
_EVENTS = ("does", "suffers", "changes", "judged", "newcomer")
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10, "percent": 100}


class Quantity(NamedTuple):
    amount: Any
    kind: str
    owner: Any = None  # if the words say whose they are


class Phrases:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    # People

    def person(self, node: Node, bind: bool = False) -> Any:
        """With `bind`, a description stands for whoever the sentence is about, and not for all who fit it."""
        scope = self.scope
        if node.name == "bound":
            return scope.people[0]
        if node.name in ("someone", "everyone", "first", "nobody"):
            return self._described(node, bind)
        if node.name in ("doer", "done_to"):
            if (word := child(node, "DOER", "DONE_TO", "DEED", "DEED_NOUN")) and (
                scope.event is None or word.name == "DEED_NOUN"
            ):
                scope.happen(["deed", word.value.name])
            return scope.in_role(PLAYER if node.name == "doer" else OTHER)
        if node.name == "author":
            return self._author(node)
        if node.name in ("pronoun", "that_player"):
            return self._referred_to(node)
        if node.name == "named" and len(node.children) == 1 and node.children[0].name == "PLAYER":
            return ["named", node.first("PLAYER").value.id, node.first("PLAYER").value.name]
        if bind:
            who = scope.someone()
            scope.conditions.append(self.fits(node, who))
            return who
        return ["random" if node.name == "chosen" else "each", self.fits(node, SELF)]

    def _described(self, node: Node, bind: bool) -> Any:
        scope = self.scope
        has_an_event = any(node.first(name) for name in _EVENTS) or any(
            each.first("DEED") for each in node.find("quality")
        )
        has_an_event = has_an_event or any(each.first(name) for each in node.find("whose") for name in VERDICTS)
        if not (bind or has_an_event or node.name == "first" or (node.name == "someone" and scope.event is None)):
            condition = self.fits(node, SELF)
            is_anyone = scope.event in (["dawn"], ["dusk"]) and re.search(r"(?i)\b(?:they|their)\b", scope.sentence)
            if node.name == "someone" and not (condition or is_anyone):
                raise Unreadable('It does not say which player. Write "each player", or "a random player".')
            return ["each", condition]
        who = scope.someone()
        scope.conditions.append(self.fits(node, who))
        if node.name == "first":
            scope.first_only, scope.is_a_threshold = "day" if child(node, "daily") else "game", True
        return who

    def _author(self, node: Node) -> Someone:
        if (proposal := child(node, "a_proposal")) and proposal.children:
            self.scope.conditions.append(self.proposal(proposal))
        who = self.scope.in_role(PLAYER)
        if not self.scope.event or (
            self.scope.event[0] not in ("judged", "judging", "repealed") and self.scope.event[1:] != ["make a proposal"]
        ):
            raise Unreadable
        return who

    def _referred_to(self, node: Node) -> Any:
        """A pronoun is taken only where one person fits. Otherwise the sentence has two readings."""
        scope = self.scope
        if holder := child(node, "holder"):
            if scope.event is None or not scope.people:
                raise Unreadable
            mine = [who for who in scope.people if self.fits_one(holder, who) in scope.conditions]
            return mine[0] if mine else unreadable()
        is_an_object = bool(child(node, "them"))
        is_first = not (scope.people or scope.subject or scope.event or scope.earlier.event)
        says_you = re.search(r"(?i)\byour?\b", scope.sentence)  # which means anyone, and the same one throughout
        if says_you and is_first:
            return scope.someone()
        if (
            says_you
            and scope.people
            and not (is_an_object or re.search(r"(?i)\b(?:they|their|that player)\b", scope.sentence))
        ):
            return scope.people[0]
        if scope.subject is not None and not is_an_object and node.name == "pronoun":
            return scope.subject
        others = [each for each in scope.people if each is not scope.subject or not is_an_object]
        if not others and scope.subject == SELF:
            return SELF
        return scope.choose(others) if others else scope.people[0] if scope.people else scope.in_role(PLAYER)

    def fits(self, node: Node, who: Any) -> Tree | None:
        """The condition that a description puts on someone."""
        scope = self.scope
        if node.name == "named":
            if person := child(node, "PERSON"):
                return ["of", who, person.value.id, person.value.name]
            return any_of(
                [["same", who, ["named", each.value.id, each.value.name]] for each in children(node, "PLAYER")]
            )
        if node.name == "siblings":
            anchor = (
                scope.subject
                if scope.subject not in (None, SELF)
                else scope.people[0]
                if scope.people
                else unreadable()
            )
            return ["siblings", who, anchor]
        if node.name in ("doer", "done_to", "author", "pronoun", "that_player"):
            return ["same", who, self.person(node)]
        if node.name == "chosen" and (number := child(node, "NUMBER")) and number.value != 1:
            raise Unreadable
        with scope.about(who):
            return all_of(self.fits_one(each, who) for each in nodes(node))

    def fits_one(self, node: Node, who: Any) -> Tree | None:
        scope, name = self.scope, node.name
        if name in ("other", "another"):
            others = [each for each in scope.people if each is not who]
            return ["not", ["same", who, others[0]]] if who == SELF and others else None
        if name == "excepted":
            return negation(self.fits(nodes(node)[0], who) or unreadable())
        if name in ("richest", "poorest"):
            return ["most" if name == "richest" else "fewest", who, scope.money(), False]
        if name == "daily":
            return None
        if name in ("quality", "holder", "having"):
            return self._quality(node, who)
        if name == "whose":
            return (
                self._judged(node, who) if child(node, *VERDICTS) else self.stock_claim(child(node, "stock_claim"), who)
            )
        return self.predicate(node, who)

    def _quality(self, node: Node, who: Any) -> Tree | None:
        if not node.children:
            return None
        first = node.children[0]
        if isinstance(first, Node):
            if first.name == "newcomer":
                self._does("join the game", who)
                return None
            return self.predicate(first, who)
        if first.name == "DEED":
            self._does(first.value.name, who, OTHER)
            return None
        if first.name == "VALUE":
            return ["is", who, *first.value]
        if first.value.family != "title" and node.name == "holder" and not self._says_owner(first):
            raise Unreadable
        self.scope.kind = first.value
        return tree.has(who, first.value.name)

    def _says_owner(self, word: Word) -> bool:
        return bool(
            re.search(
                r"(?i)\b(?:owner|holder|bearer)s?\b",
                self.scope.sentence[max(0, word.lexeme.start - 20) : word.lexeme.end + 9],
            )
        )

    # Conditions

    def condition(self, node: Node) -> Tree | None:
        scope, name = self.scope, node.name
        if name in ("condition", "both"):
            return all_of(map(self.condition, nodes(node)))
        if name == "either":
            return self._any([partial(self.condition, each) for each in nodes(node)])
        if name == "claim":
            subject, predicates = nodes(node)
            if subject.name == "pronoun" and scope.event and scope.event[0].startswith("judg") and not scope.people:
                raise Unreadable
            who = self.person(subject, bind=True)
            with scope.about(who):
                return self.predicate(predicates, who)
        if name == "pet_does":  # "a player's Horse wins the Horse Race"
            deed, who = child(node, "DEED").value, self.owner(node, bind=True)
            self._does(deed.name if child(node, "KIND").value.name in deed.name else unreadable(), who)
            return None
        if name == "stock_is":
            return self.stock_claim(child(node, "stock_claim"), self.owner(node, bind=True))
        if name == "total_is":
            total = child(node, "TOTAL")
            return (
                self._level(node, ["total", total.value])
                if total
                else self._valued(node, self._the_game(child(node, "TRAIT").value))
            )
        if name == "proposal_is":
            return self._proposal_is(node)
        if name == "chance":
            return ["chance", *(each.value for each in node.find("NUMBER"))]
        if name == "nobody_did":
            return negation(self.predicate(child(node, "did"), None))
        return self.day(node) if name in ("day_is", "day_multiple") else self._happening(node)

    def _any(self, builders: list[Callable[[], Tree | None]]) -> Tree:
        return any_of([build() or unreadable() for build in builders])

    def _the_game(self, trait: str) -> Any:
        """Which a tree calls None."""
        return None if trait in self.scope.vocabulary.game_traits else unreadable()

    def _happening(self, node: Node) -> Tree | None:
        deed, ware = child(node, "DEED", "DEED_NOUN"), child(node, "KIND", "FAMILY")
        self.scope.happen(
            ["deed", deed.value.name]
            if deed
            else ["event", node.first("EVENT").value]
            if node.children
            else ["repealed"]
        )
        return ["ware", self.scope.noun(ware).name] if ware else None

    def day(self, node: Node) -> Tree | None:
        number, nth = child(node, "NUMBER"), child(node, "nth")
        if child(node, "even", "odd"):
            return ["day_multiple", 2, int(bool(child(node, "odd")))]
        if nth or node.name == "day_multiple":
            first = nth.children[0] if nth else number
            every = (
                first.value
                if first.name == "NUMBER"
                else {"second": 2, "fourth": 4}.get(first.name) or _FRACTIONS[first.name]
            )
            return ["day_multiple", every or unreadable(), 0]
        if len(node.children) == 1 and number:
            return compare("exactly", ["day"], number.value)
        return self._level(node, ["day"]) if node.children else None

    def predicate(self, node: Node, who: Any) -> Tree | None:
        name, parts = node.name, nodes(node)
        if name in ("predicates", "all_hold", "all_held", "holdings", "is_state"):
            return all_of(self.predicate(each, who) for each in parts)
        if name in ("any_holds", "any_held"):
            return self._any([partial(self.predicate, each, who) for each in parts])
        if name == "did_none":
            return self._did(node, who)
        if name == "denial":
            return negation(self.predicate(parts[0], who) if parts else tree.has(who, self.scope.noun(node).name))
        if name in ("awake", "asleep"):
            return ["awake", who] if name == "awake" else ["not", ["awake", who]]
        if name in ("does", "suffers"):
            return self.deed(parts[0] if name == "does" else node, who)
        return cast(Tree | None, getattr(self, f"_{name}")(node, who))

    def _has(self, node: Node, who: Any) -> Tree | None:
        self.scope.is_a_threshold |= bool(child(node, "reaches"))
        if holdings := child(node, "holdings", "all_held", "any_held"):
            return self.predicate(holdings, who)
        number = child(node, "NUMBER")
        return compare(
            "at_least", ["count", who, (self.scope.kind or unreadable()).name], number.value if number else 1
        )

    def _between(self, node: Node, who: Any) -> Tree | None:
        held, (least, most) = ["count", who, self.scope.noun(node).name], (each.value for each in node.find("NUMBER"))
        return all_of([compare("at_least", held, least), compare("at_most", held, most)])

    def _lacking(self, node: Node, who: Any) -> Tree:
        return negation(tree.has(who, self.scope.noun(node).name))

    def _holding(self, node: Node, who: Any) -> Tree:
        return self._level(node, ["count", who, self.scope.noun(child(node, "kind", "KIND")).name], is_being=False)

    def _level(self, node: Node, value: Tree, is_being: bool = True) -> Tree:
        """To have 3 is to have at least 3. For a number to be 3 is for it to be exactly that."""
        self.scope.is_a_threshold |= bool(child(node, "reaches", "exceeds", "sinks"))
        count = child(node, *COUNTS)
        if comparison := child(node, *COMPARISONS):
            test, number = comparison_in(comparison)
            is_bare = test == "at_least" and not re.search(
                r"(?i)least|more|fewer|less|minimum|reach|hit", self.scope.sentence
            )
            return compare("exactly" if is_bare and is_being else test, value, number)
        marks = {"or_fewer": "at_most", "sinks": "at_most", "exceeds": "more_than"}
        return compare(
            next((marks[each.name] for each in nodes(node) if each.name in marks), "at_least"),
            value,
            count_in(count) if count else 1,
        )

    def _superlative(self, node: Node, who: Any) -> Tree:
        return ["most" if child(node, "most") else "fewest", who, self.scope.noun(child(node, "KIND")).name, False]

    def _rivalry(self, node: Node, who: Any) -> Tree:
        kind = self.scope.noun(child(node, "KIND")).name if child(node, "KIND") else self.scope.money()
        rival = child(node, *PEOPLE)
        others = [each for each in self.scope.people if each is not who]
        if (rival.name == "everyone" and child(rival, "other")) or (rival.name == "someone" and child(rival, "other")):
            return ["most" if child(node, "more", "richer") else "fewest", who, kind, True]
        other = others[0] if rival.name == "pronoun" and len(others) == 1 else self.one_person(rival)
        return compare(
            "more_than" if child(node, "more", "richer") else "fewer_than", ["count", who, kind], ["count", other, kind]
        )

    def one_person(self, node: Node) -> Any:
        who = self.person(node)
        return unreadable() if isinstance(who, list) and who[0] != "named" else who

    def _titled(self, node: Node, who: Any) -> Tree:
        noun = self.scope.noun(node)
        return tree.has(who, noun.name) if noun.family == "title" else unreadable()

    def _valued(self, node: Node, who: Any) -> Tree:
        condition = any_of([["is", who, *each.value] for each in node.find("VALUE")])
        return negation(condition) if child(node, "negated") else condition

    def _sibling(self, node: Node, who: Any) -> Tree:
        others = [each for each in self.scope.people if each is not who]
        return ["siblings", who, others[0] if others else unreadable()]

    def _is_extreme(self, node: Node, who: Any) -> Tree | None:
        return self.fits_one(nodes(node)[0], who)

    def _is_person(self, node: Node, who: Any) -> Tree | None:
        return self.fits(nodes(node)[0], who)

    def stock_claim(self, node: Node, who: Any) -> Tree:
        if child(node, "TRAIT"):
            return self._valued(node, who)
        return self._level(node, ["count", who, self.scope.noun(child(node, "KIND")).name])

    # Events

    def _does(self, name: str, who: Any, role: str = PLAYER) -> None:
        self.scope.happen(["deed", name])
        if role not in self.scope.roles:
            raise Unreadable
        self.scope.cast(who, role)

    def deed(self, node: Node, who: Any) -> Tree | None:
        """Makes the deed the sentence's event. Returns what the words ask of its ware."""
        deed, is_passive = child(node, "DEED", "DEED_NOUN").value, node.name in ("suffers", "passive")
        self._does(deed.name, who, OTHER if is_passive else PLAYER)
        others = [*children(node, *PEOPLE), *(nodes(each)[0] for each in children(node, "target"))]
        for other in others:
            known = [each for each in self.scope.people if each is not who]
            them = known[0] if other.name == "pronoun" and known else self.person(other, bind=True)
            if isinstance(them, list):
                them, named = self.scope.someone(), them
                self.scope.conditions.append(["same", them, named])
            self._does(deed.name, them, PLAYER if is_passive else OTHER)
        if value := child(node, "VALUE"):
            return ["is", who, *value.value]
        return all_of(self.ware(each, deed) for each in children(node, "ware"))

    def ware(self, node: Node, deed: Deed) -> Tree | None:
        if child(node, "anything"):
            return None
        if not deed.has_a_ware:
            is_its_own = (
                not deed.event and not child(node, "counted_ware") and self.scope.earlier.event == ["deed", deed.name]
            )
            self.scope.noun(node)
            return None if is_its_own else unreadable()
        counted = child(node, "counted_ware")
        amount = counted and self._level(counted, ["amount"], is_being=False)
        return all_of(
            [["ware", self.scope.noun(node).name], amount if amount != compare("at_least", ["amount"], 1) else None]
        )

    def _changes(self, node: Node, who: Any) -> None:
        noun = self.scope.noun(child(node, "KIND"))
        if (number := child(node, "NUMBER")) and number.value != 1:
            raise Unreadable
        self.scope.happen(["loss" if child(node, "loses") else "gain", noun.name])
        self.scope.cast(who, PLAYER)

    def _judged(self, node: Node, who: Any) -> Tree | None:
        self.scope.happen(["judged", verdicts_in(node)])
        self.scope.cast(who, PLAYER)
        return None

    def _did(self, node: Node, who: Any) -> Tree:
        action = child(node, "action", "passively") or node
        deed = (
            child(action, "DEED", "DEED_NOUN").value
            if not child(node, "that_move")
            else self.scope.deed or unreadable()
        )
        targets = [nodes(each)[0] for each in children(action, "target")]
        if (
            not deed.event
            or deed.doers
            or children(action, "ware")
            or any(
                each.name != "someone" or len(each.children) > bool(child(each, "another", "other")) for each in targets
            )
        ):
            raise Unreadable
        days = child(node, "last_days")
        span = (
            [days.first("NUMBER").value - 1, 0]
            if days
            else [0, 0]
            if child(node, "today")
            else [1, 1]
            if child(node, "yesterday")
            else [None, 0]
        )
        if span == [0, 0] and self.scope.event and self.scope.event[0] == "dawn":
            raise Unreadable('At dawn the Day has only just begun. Write "yesterday", or "at the end of each Day".')
        return ["did", who, deed.name, *span, action.name == "passively"]

    _undated = _did

    # Proposals

    def proposal(self, node: Node, is_new: bool = False) -> Tree | None:
        """Makes the proposal the sentence's event, if it has none. Returns what the words ask of it."""
        scope, verdict = self.scope, child(node, *VERDICTS)
        if verdict and scope.event != ["judging"]:
            scope.happen(["judged", verdicts_in(node)])
        elif verdict or not (
            is_new or (scope.event and (scope.event[0].startswith("judg") or scope.event[1:] == ["make a proposal"]))
        ):
            raise Unreadable
        if owner := child(node, "owner"):
            scope.cast(self.person(nodes(owner)[0], bind=True), PLAYER)
        elif (
            re.search(r"(?i)\b(?:their|his|her|eir|your) (?:\w+ )?proposal|of theirs", scope.sentence)
            and len(scope.people) == 1
        ):
            scope.cast(scope.people[0], PLAYER)
        return all_of(self._of_a_proposal(each) for each in nodes(node) if each.name not in (*VERDICTS, "owner"))

    def _proposal_is(self, node: Node) -> Tree | None:
        subject, verdicts = child(node, "a_proposal"), child(node, *VERDICTS)
        if verdicts and self.scope.event == ["judging"]:
            asked: Tree | None = any_of([["verdict", each] for each in verdicts_in(node)])
        elif verdicts and not child(node, "would"):
            asked = self.scope.happen(["judged", verdicts_in(node)])  # type: ignore[func-returns-value]
        else:
            asked = all_of(self._of_a_proposal(each) for each in nodes(node) if each is not subject)
        return all_of([subject and self.proposal(subject), asked])

    def _of_a_proposal(self, node: Node) -> Tree | None:
        if node.name == "some_hold":
            return self._any([partial(self._of_a_proposal, each) for each in nodes(node)])
        if node.name == "written_by":
            return self.fits(nodes(node)[0], self.scope.in_role(PLAYER))
        if node.name == "authored":
            return self.predicate(nodes(node)[0], self.scope.in_role(PLAYER))
        if node.name in ("length", "too_long"):
            length = ["length", child(node, "words", "lines", "characters").name]
            if child(node, "longer", "shorter") or node.name == "too_long":
                return compare(
                    "fewer_than" if child(node, "shorter") else "more_than", length, child(node, "NUMBER").value
                )
            return self._level(node, length)
        if node.name not in ("mentions", "not_mentions", "unmentioned"):
            raise Unreadable
        words = ["mentions", child(node, "QUOTED", "WORD").value.strip("\"'“”‘’.,")]
        return words if node.name == "mentions" else ["not", words]

    # Amounts

    def owner(self, node: Node, bind: bool = False) -> Any:
        """Whose stock it is: "their", or "the Bonker's"."""
        if owner := child(node, "owner"):
            return self.person(nodes(owner)[0], bind)
        if person := child(node, *PEOPLE):
            return self.person(person, bind)
        return self._referred_to(Node("pronoun", []))

    def goods(self, node: Node, family: str = "counter") -> Quantity:
        scope, amount = self.scope, child(node, "amount")
        if amount is None:
            return self._portion(nodes(node)[0])
        kind = child(node, "kind")
        is_a_title = kind.first("NEW") and re.search(
            rf"(?i)title (?:of )?{re.escape(kind.first('NEW').value)}", scope.sentence
        )
        if kind.first("NEW") and not amount.children and not is_a_title:
            raise Unreadable
        noun, first = scope.noun(kind, "title" if is_a_title else family), next(iter(amount.children), None)
        value = ["roll", *first.value] if first and first.name == "DICE" else count_in(first) if first else 1
        if per := child(node, "per"):
            whose = self._referred_to(Node("pronoun", []))
            held: Tree = ["count", whose, child(per, "KIND", "FAMILY").value.name]
            each = child(per, "NUMBER")
            held = ["share", held, 1, each.value or unreadable(), _rounding(per)] if each and each.value != 1 else held
            value = held if value == 1 else ["times", value, held]
        if ceiling := child(node, "ceiling"):
            is_the_same = all(each.value.name == noun.name for each in ceiling.find("KIND"))
            value = ["least", value, ceiling.first("NUMBER").value] if is_the_same else unreadable()
        return Quantity(value, noun.name) if noun.family != "family" else unreadable()

    def _portion(self, node: Node) -> Quantity:
        scope, whose = self.scope, child(node, "whose_kind")
        word = (whose or node).first("KIND") if node.name != "equal_to" else child(node, "KIND")
        noun: Noun = scope.noun(word) if word else scope.kind or scope.earlier.kind or unreadable()
        number = child(node, "NUMBER")
        if node.name == "equal_to":
            return Quantity(self.measure(nodes(node)[-1]), noun.name)
        if node.name == "as_many":
            return Quantity(self.measure(Node("that_many", [])), noun.name)
        if node.name == "per_player":
            return Quantity(["times", number.value, ["players"]], noun.name)
        if node.name == "same_kind":
            return Quantity(
                number.value if number else 1 if noun.family not in ("counter", "currency") else unreadable(),
                noun.name,
            )
        owner = self.owner(whose)
        if isinstance(owner, list) and owner[0] != "named":
            raise Unreadable
        held = ["count", owner, noun.name]
        if node.name == "part_of":
            return Quantity(["share", held, *fraction_in(child(node, "fraction")), _rounding(node)], noun.name, owner)
        is_one = (
            node.name == "the_one"
            and noun.family not in ("counter", "currency")
            and word
            and singular(word.lexeme.text) == word.lexeme.text
        )
        return Quantity(number.value if number else 1 if is_one else held, noun.name, owner)

    def measure(self, node: Node) -> Tree:
        if node.name == "scaled":
            return scaled(node, self.measure(child(node, "measure", "scaled", "that_many", "in_the_game", "summed")))
        if node.name == "in_the_game":
            return ["stock", child(node, "KIND").value.name]
        if node.name == "summed":
            parts = [each for each in node.children if each.name != "minus"]
            a, b = (each.value if isinstance(each, Word) else self.measure(each) for each in parts)
            return ["plus", a, b if not child(node, "minus") else -b if type(b) is int else ["times", -1, b]]
        if node.name == "that_many":
            return ["amount"] if self.scope.event and self.scope.event[0] in ("gain", "loss") else unreadable()
        if total := child(node, "TOTAL"):
            return ["total", total.value]
        if child(node, "day_number", "head_count"):
            return ["day"] if child(node, "day_number") else ["players"]
        stock = child(node, "stock") or node
        owner = self.owner(stock)
        if not child(stock, "KIND") or (isinstance(owner, list) and owner[0] != "named"):
            raise Unreadable
        return ["count", owner, child(stock, "KIND").value.name]


def verdicts_in(node: Node) -> list[str]:
    named = [each.name for each in children(node, *VERDICTS)]
    return list(VERDICTS[:3]) if "decided" in named else named


def fraction_in(node: Node) -> list[int]:
    return [number.value if (number := child(node, "NUMBER")) else 1, _FRACTIONS[nodes(node)[0].name]]


def scaled(node: Node, value: Tree) -> Tree:
    if fraction := child(node, "fraction"):
        return ["share", value, *fraction_in(fraction), _rounding(node)]
    twice = child(node, "twice")
    return ["times", twice.first("NUMBER").value if twice.first("NUMBER") else 3 if twice.first("thrice") else 2, value]


def _rounding(node: Node) -> str:
    return "up" if (rounding := child(node, "rounding")) and rounding.children else "down"
