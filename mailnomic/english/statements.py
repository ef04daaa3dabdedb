"""Builds what a sentence makes happen: who gains, loses, pays, becomes or wins."""

import re
from collections.abc import Iterable
from typing import Any

from mailnomic.english.phrases import COUNTS, PEOPLE, Phrases, Quantity
from mailnomic.english.scope import Scope, Someone, Unreadable, child, children, nodes, unreadable
from mailnomic.english.tree import OTHER, PLAYER, SELF, Tree, negation, within
from mailnomic.language.comparing import count_in
from mailnomic.language.parsing import Node

ACTS = (
    "rolls",
    "incurs",
    "converts",
    "gain",
    "lose",
    "pay",
    "give",
    "take",
    "become",
    "holds_title",
    "cease",
    "win",
    "faint",
    "wake",
    "exalt",
    "told",
    "go",
    "step",
    "has_altered",
)
RESULTS = ("raises_total", "yields", "costs", "raises", "sets", "removes", "makes", "knocks", "wakes")


def do(who: Any, acts: list[Tree]) -> Tree:
    return ["do", who, None, acts, []]


def _inner(who: Any) -> Any:
    """What the subject is called inside its own statement."""
    return SELF if isinstance(who, list) and who[0] != "named" else who


class Statements:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.phrases = scope, Phrases(scope)

    def effects(self, node: Node) -> list[Tree]:
        parts = nodes(node)
        if len(parts) > 1 and child(parts[-1], "proviso", "unless_proviso"):
            raise Unreadable('It is not clear how far its "if" reaches. Put the "if" first.')
        return merged(statement for each in parts for statement in self.statement(each))

    def statement(self, node: Node) -> list[Tree]:
        return list(getattr(self, f"_{node.name}")(node))

    def _statement(self, node: Node) -> list[Tree]:
        if child(node, "both_players"):
            both = [self.scope.in_role(role) for role in (PLAYER, OTHER)]
            return [each for who in both for part in children(node, *ACTS) for each in self.results(part, who)]
        if time := child(node, "dawn", "dusk", "day"):
            self.scope.happen([time.name if time.name != "day" else unreadable()])
            self.scope.conditions += [self.phrases.day(each) for each in time.find("some_days")]
        who = self.phrases.person(nodes(node)[0])
        with self.scope.about(_inner(who)):
            acts = [self.acts(each) for each in children(node, *ACTS)]
            condition, otherwise = self._proviso(node), child(node, "instead_deeds")
            others = [act for each in nodes(otherwise) for act in self.acts(each)] if otherwise else []
        first = self.scope.choose([0, len(acts) - 1]) if condition and len(acts) > 1 else 0
        plain, governed = ([act for each in part for act in each] for part in (acts[:first], acts[first:]))
        return [*([do(who, plain)] if plain else []), ["do", who, condition, governed, others]]

    def _proviso(self, node: Node) -> Tree | None:
        proviso, event = child(node, "proviso", "unless_proviso"), self.scope.event
        condition = proviso and self.phrases.condition(nodes(proviso)[0])
        if proviso and (not condition or self.scope.event != event or event is None):
            raise Unreadable  # it is the sentence's occasion, and another reading takes it so
        return negation(condition) if proviso and proviso.name == "unless_proviso" else condition

    def acts(self, node: Node) -> list[Tree]:
        """What the subject does, or has done to it."""
        name, scope = node.name, self.scope
        if name in ("win", "faint", "wake", "exalt"):
            return [[name]]
        if name == "incurs":  # a Demerit is gained so, but of money it is not clear
            goods_gained = [self._own(each) for each in children(node, "goods")]
            nouns = [scope.vocabulary.kind(kind) for _, kind in goods_gained]
            is_money = any(each and each.family == "currency" for each in nouns)
            return unreadable() if is_money else [["gain", *each] for each in goods_gained]
        if name == "pay" and any(each.value.family == "title" for each in node.find("KIND")):
            raise Unreadable  # "pays the Landlord 1 Florin" spends no title
        if name in ("gain", "lose", "pay"):
            if (floor := child(node, "floor")) and floor.first("NUMBER").value:
                raise Unreadable
            return [
                ["lose" if name == "pay" and not scope.is_strict else name, *self._own(each)]
                for each in children(node, "goods")
            ]
        if name == "rolls":
            dice = child(node, "DICE")
            return [["gain", ["roll", *(dice.value if dice else (1, 6))], child(node, "KIND").value.name]]
        if name == "converts":
            given, got = (self._own(each) for each in children(node, "goods"))
            return [["pay", *given], ["gain", *got]]
        if name == "take" and not child(node, *PEOPLE):  # "takes half of the victim's Groats"
            amount, kind, owner = self.phrases.goods(child(node, "goods"))
            return [["take", amount, kind, owner]] if owner not in (None, scope.subject) else unreadable()
        if name in ("give", "take"):
            goods = [self.phrases.goods(each) for each in children(node, "goods")] if name == "give" else []
            other = self.phrases.person(child(node, *PEOPLE))
            with scope.about(_inner(other)):
                goods = goods or [self.phrases.goods(each) for each in children(node, "goods")]
            return (
                [[name, each.amount, each.kind, other] for each in goods]
                if other is not scope.subject
                else unreadable()
            )
        if name == "told":
            return [self._told(child(node, "stock") or node)]
        if name == "has_altered":
            return [self._altered(node, node, scope.subject)]
        if name == "step":
            return [
                ["step", child(node, "TRAIT").value, child(node, "NUMBER").value * (1 if child(node, "rises") else -1)]
            ]
        return [self._becoming(node)]

    def _told(self, stock: Node) -> Tree:
        whose = self._one(self.phrases.owner(stock))
        if stock.first("that_player") and whose is self.scope.subject and len(self.scope.people) > 1:
            raise Unreadable  # with two players, "is told how many Hats that player has" is not about one's own
        return ["tell", whose, (child(stock, "KIND") or unreadable()).value.name]

    def _one(self, who: Any) -> Any:
        return unreadable() if _inner(who) == SELF != who else who

    def _own(self, node: Node) -> tuple[Any, str]:
        goods = self.phrases.goods(node)
        if goods.owner not in (None, self.scope.subject):
            raise Unreadable
        return goods.amount, goods.kind

    def _becoming(self, node: Node) -> Tree:
        if value := child(node, "VALUE"):
            return ["trait", *value.value]
        word = child(node, "KIND", "NEW")
        noun = self.scope.noun(word, "title")
        if noun.family != "title":
            raise Unreadable
        return ["lose" if node.name == "cease" else "gain", 1, noun.name]

    def _alteration(self, node: Node) -> list[Tree]:
        stock = child(node, "stock")
        who = self.phrases.owner(stock)
        with self.scope.about(_inner(who)):
            return [["do", who, self._proviso(node), [self._altered(node, stock, _inner(who))], []]]

    def _altered(self, node: Node, stock: Node, who: Any) -> Tree:
        count, sign = child(node, *COUNTS), 1 if child(node, "rises") else -1 if child(node, "falls") else 0
        if (floor := child(node, "floor")) and floor.first("NUMBER").value:
            raise Unreadable
        if trait := child(stock, "TRAIT"):
            value = child(node, "VALUE")
            if value and value.value[0] == trait.value:
                return ["trait", *value.value]
            return ["step", trait.value, sign * count_in(count)] if sign and count else unreadable()
        kind = self.scope.noun(child(stock, "KIND", "NEW")).name if stock.children else self._the_one_counted()
        if sign:
            return ["gain" if sign > 0 else "lose", count_in(count), kind]
        return ["set", kind, _new_value(node, ["count", who, kind])]

    def _the_one_counted(self) -> str:
        """What "it" is in "When a player's Fame reaches 5, it is reset to 0"."""
        counted: set[str] = {each[2] for each in within(self.scope.conditions) if each[:1] == ["count"]}
        is_last = self.scope.kind and counted == {self.scope.kind.name}
        return counted.pop() if is_last else unreadable()

    def _total_change(self, node: Node) -> list[Tree]:
        if trait := child(node, "TRAIT"):
            self.phrases._the_game(trait.value)
            return [["game_trait", trait.value, self._altered(node, node, None)]]
        name, count = child(node, "TOTAL").value, child(node, *COUNTS)
        sign = 1 if child(node, "rises") else -1 if child(node, "falls") else 0
        return [
            [
                "total",
                name,
                ["plus", ["total", name], sign * count_in(count)] if sign else _new_value(node, ["total", name]),
            ]
        ]

    def _added_to_total(self, node: Node) -> list[Tree]:
        name = child(node, "TOTAL").value
        return [["total", name, ["plus", ["total", name], self.phrases.goods(child(node, "goods")).amount]]]

    def _handed(self, node: Node) -> list[Tree]:
        written = child(node, "goods")
        goods, taker = self.phrases.goods(written), self.phrases.person(child(node, *PEOPLE))
        is_the_one = (amount := child(written, "amount")) and not amount.children
        noun = self.scope.vocabulary.kind(goods.kind)
        if goods.owner:
            return [do(goods.owner, [["give", goods.amount, goods.kind, taker]])]
        if is_the_one and noun and not re.search(r"(?i)award|grant", self.scope.sentence):
            holders = ["each", ["compare", "at_least", ["count", SELF, goods.kind], 1]]
            return [do(self._one(taker), [["take", 1, goods.kind, holders]])]
        return [do(taker, [["gain", goods.amount, goods.kind]])]

    def _transferred(self, node: Node) -> list[Tree]:
        giver, taker = (self.phrases.person(each) for each in children(node, *PEOPLE))
        with self.scope.about(_inner(giver)):
            return [do(giver, [["give", *self._own(child(node, "goods")), taker]])]

    def _income(self, node: Node) -> list[Tree]:
        amount, kind, _ = self.phrases.goods(child(node, "goods"))
        if type(amount) is not int or self.scope.event not in (["dawn"], ["dusk"]):
            raise Unreadable
        held = ["count", SELF, child(node, "KIND").value.name]
        return [do(["each", None], [["gain", held if amount == 1 else ["times", amount, held], kind]])]

    def _crowned(self, node: Node) -> list[Tree]:
        return [do(self.phrases.person(nodes(node)[0]), [["win"]])]

    def _person_wins(self, node: Node) -> list[Tree]:
        """A player's win is its person's."""
        return [do(self.phrases.owner(node), [["win"]])]

    def _created(self, node: Node) -> list[Tree]:
        who = self.phrases.owner(node)
        with self.scope.about(_inner(who)):
            return [do(who, [["gain", *self._own(child(node, "goods"))]])]

    def _empties(self, node: Node) -> list[Tree]:
        total, kind = child(node, "TOTAL").value, child(node, "KIND")
        taker = self._one(self.phrases.person(nodes(node)[0]))
        return [
            do(taker, [["gain", ["total", total], kind.value.name if kind else self.scope.money()]]),
            ["total", total, 0],
        ]

    def _taken(self, node: Node) -> list[Tree]:
        return self._to_a_person(node, "lose")

    _fined = _taken

    def _granted(self, node: Node) -> list[Tree]:
        return self._to_a_person(node, "gain")

    def _to_a_person(self, node: Node, act: str) -> list[Tree]:
        person = child(node, *PEOPLE)
        who = self.phrases.person(person) if person else self.scope.subject
        with self.scope.about(_inner(who)):
            return [do(who, [[act, *self._own(each)] for each in children(node, "goods")])]

    def _destroyed(self, node: Node) -> list[Tree]:
        if kind := child(node, "KIND"):
            return [do(["each", None], [["lose", ["count", SELF, kind.value.name], kind.value.name]])]
        goods: Quantity = self.phrases._portion(nodes(node)[0])
        return [do(goods.owner or self.phrases.owner(Node("", [])), [["lose", goods.amount, goods.kind]])]

    def _exchanged(self, node: Node) -> list[Tree]:
        """ "Those Stamps" are as many as the condition counted."""
        given, got = (self.phrases.goods(each) for each in children(node, "goods"))
        who = given.owner or self.phrases.owner(Node("", []))
        counted = [
            each[3] for each in self.scope.conditions if each and each[:3] == ["compare", "at_least", given.amount]
        ]
        is_those = re.search(r"(?i)\b(?:those|these)\b", self.scope.sentence)
        return [
            do(
                who,
                [
                    ["lose", counted[0] if counted and is_those else given.amount, given.kind],
                    ["gain", got.amount, got.kind],
                ],
            )
        ]

    def _reset(self, node: Node) -> list[Tree]:
        return self._alteration(node)

    def _expiry(self, node: Node) -> list[Tree]:
        return [["expire"]]

    def results(self, node: Node, doer: Someone) -> list[Tree]:
        """What a deed does. Where no one else is named, it does it to whoever did the deed."""
        with self.scope.about(doer):
            if node.name in ACTS:
                return [do(doer, self.acts(node))]
            if node.name == "raises_total":
                return self._total_change(node)
            if stock := child(node, "stock"):
                who = self.phrases.owner(stock)
                return [do(who, [self._altered(node, stock, _inner(who))])]
            return self._result_for(node, doer)

    def _result_for(self, node: Node, doer: Someone) -> list[Tree]:
        person = child(node, *PEOPLE)
        is_the_doer = person is None or (
            person.name == "pronoun" and (len(self.scope.roles) < 2 or not person.children)
        )
        is_the_doer |= (
            node.name in ("yields", "costs") and bool(person) and person.name == "someone" and not person.children
        )
        if len(parts := children(node, "goods")) > 1 and not all(
            each.first("KIND") or each.first("NEW") for each in parts
        ):
            raise Unreadable  # "gives them 2 Hats" gives no "them"
        who = (
            doer
            if is_the_doer and not (person and doer.role != PLAYER and len(self.scope.people) > 1)
            else self.phrases.person(person)
        )
        if (
            person
            and person.children
            and person.name == "pronoun"
            and len(self.scope.roles) > 1
            and node.name in ("yields", "costs")
        ):
            who = self.scope.choose(self.scope.people)
        if node.name == "removes" and not person and (owner := child(node, "goods").first("owner")):
            who = self.phrases.person(nodes(owner)[0])
        with self.scope.about(_inner(who)):
            if node.name in ("knocks", "wakes"):
                return [do(who, [["faint" if node.name == "knocks" else "wake"]])]
            if node.name == "makes":
                return [do(who, [self._becoming(node)])]
            act = {"costs": "pay" if self.scope.is_strict and who is doer else "lose", "removes": "lose"}.get(
                node.name, "gain"
            )
            goods = [self._own(each) for each in children(node, "goods")]
            is_a_debt = act == "pay" and all(kind in self.scope.vocabulary.may_be_negative for _, kind in goods)
            return [do(who, [["lose" if is_a_debt else act, *each] for each in goods])]


def _new_value(node: Node, old: Tree) -> Any:
    if child(node, "doubled"):
        return ["times", 2, old]
    if child(node, "halved"):
        return ["share", old, 1, 2, "up" if node.first("up") else "down"]
    if count := child(node, *COUNTS):
        return count_in(count)
    raise Unreadable


def merged(statements: Iterable[Tree]) -> list[Tree]:
    """One person's acts in a row are one statement, however they were worded."""
    found: list[Tree] = []
    for each in statements:
        last = found[-1] if found else None
        if (
            last
            and last[0] == each[0] == "do"
            and last[1] == each[1]
            and _inner(each[1]) != SELF
            and not (last[2] or each[2])
        ):
            found[-1] = do(last[1], last[3] + each[3])
        else:
            found.append(each)
    return found
