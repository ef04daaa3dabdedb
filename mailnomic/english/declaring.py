"""Builds the clauses that set things up or change other rules: kinds, traits, prices, settings and amendments."""

import re
from typing import Any

from mailnomic.engine.entities import Rule
from mailnomic.engine.errors import Unclear
from mailnomic.engine.game import Game
from mailnomic.engine.words import fold, one
from mailnomic.english.laws import Laws
from mailnomic.english.phrases import COUNTS
from mailnomic.english.scope import Scope, Unreadable, child, children, nodes, unreadable
from mailnomic.english.statements import do
from mailnomic.english.tree import Tree, all_of
from mailnomic.english.vocabulary import Noun
from mailnomic.language.comparing import count_in
from mailnomic.language.parsing import Node
from mailnomic.mechanics import amending, enforcing, lawmaking

_FAMILIES = ("counter_family", "currency_family", "item_family", "title_family", "named_family")


class Declarations:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.laws, self.game = scope, Laws(scope), scope.vocabulary.game

    def new_kind(self, node: Node) -> list[Tree]:
        names, number = children(node, "name"), child(node, "NUMBER")
        if number and number.value != len(names):
            raise Unreadable
        return [clause for each in names for clause in self._new_kind(node, each.children[0])]

    def _new_kind(self, node: Node, word: Any) -> list[Tree]:
        scope = self.scope
        families = {
            each.first("FAMILY").value.name if each.children else each.name.removesuffix("_family")
            for each in children(node, *_FAMILIES)
        }
        each_has = bool(
            re.match(r"(?i)(?:each |every |all )?players? (?:shall |will )?ha|.* each player's ", scope.sentence)
        )
        if len(families) > 1 or not (
            families or (each_has and word.name == "NEW" and (word.value[0].isupper() or child(node, "opening")))
        ):
            raise Unreadable
        family, name = families.pop() if families else "counter", word.value.name if word.name == "KIND" else word.value
        if word.name == "KIND" and word.value.family != family:
            raise Unreadable(f"The game has {name} already, as {one(word.value.family)}.")
        if (each_has and family not in ("counter", "currency")) or (
            each_has and len(node.children) == 1 and re.search(rf"(?i)\ban? {re.escape(name)}\W*$", scope.sentence)
        ):
            raise Unreadable
        flags = {"secret"} if child(node, "secret", "secretly") else set()
        flags |= {"negative"} if child(node, "negative") else set()
        if (flags and family not in ("counter", "currency")) or (
            child(node, "transferable") and family in ("counter", "title")
        ):
            raise Unreadable
        noun = scope.declare(name, family, flags)
        if (family not in ("counter", "currency", "item", "title")) != bool(child(node, "uses")):
            raise Unreadable
        return [clause for each in nodes(node) for clause in self._detail(each, noun)]

    def _detail(self, node: Node, noun: Noun) -> list[Tree]:
        if node.name == "sale":
            return self._price(noun, node)
        if node.name == "uses":
            return [["price", noun.name, node.first("NUMBER").value, self.scope.money()]]
        if node.name == "fixed" and noun.family not in ("counter", "title"):
            raise Unreadable
        if node.name == "first_owner":
            player = node.first("PLAYER").value
            return [["once", [do(["named", player.id, player.name], [["gain", 1, noun.name]])]]]
        if node.name == "opening":
            number = (
                0
                if not node.children
                else node.first("NUMBER").value
                if [each.name for each in node.children] == ["NUMBER"]
                else None
            )
            if type(number) is not int:
                raise Unreadable
            return [["start", noun.name, number]] if number else []
        return []

    def qualify(self, node: Node, before: list[Tree]) -> list[Tree]:
        """A sentence that adds to the declaration just above it, or only says what is true of it already."""
        declared, word = [each for each in before if each[0] == "kind"], child(node, "KIND")
        clause = next((each for each in declared if word is None or each[1] == word.value.name), None)
        if clause is None or (word is None and len(declared) > 1):
            raise Unreadable
        if node.name == "opens":
            return [*before, *self._detail(child(node, "opening"), Noun(*clause[1:3]))]
        is_a_balance, moves = clause[2] in ("counter", "currency"), clause[2] in ("currency", "item")
        if node.name == "qualified" and is_a_balance:
            clause[3] = sorted({*clause[3], "negative" if child(node, "negative") else "secret"})
            return before
        floor, deeds = child(node, "NUMBER"), {each.value.name for each in children(node, "DEED")}
        is_true = {
            "never_negative": "negative" not in clause[3] and not (floor and floor.value),
            "changes_hands": moves,
            "stays_put": not moves and deeds <= {"give", "rob", "buy"},
            "inert": True,
        }
        return before if is_true.get(node.name) else unreadable()

    def _amount(self, node: Node) -> tuple[int, str]:
        if child(node, "free") or not child(node, "cost"):
            return 0, self.scope.money()
        goods, *more = (self.laws.phrases.goods(each) for each in child(node, "cost").find("goods"))
        currency = self.scope.vocabulary.kind(goods.kind)
        if (
            more
            or type(goods.amount) is not int
            or node.first("extra")
            or not currency
            or currency.family not in ("currency", "counter")
        ):
            raise Unreadable
        return goods.amount, goods.kind

    def _new_amount(self, node: Node, setting: str) -> tuple[int, str]:
        """As it is given, or else so much more or less than the setting is now."""
        shift = child(node, "shift")
        amount, currency = self._amount(shift or node)
        if shift and (setting not in self.game.rulebook.settings or currency != self.scope.vocabulary.money):
            raise Unreadable
        if shift:
            amount = self.game.rulebook.value_named(setting) + (amount if child(shift, "rises") else -amount)
        return (amount, currency) if amount >= 0 else unreadable()

    def _price(self, noun: Noun, node: Node) -> list[Tree]:
        if noun.family != "item" and not noun.price:
            raise Unreadable
        if child(node, "doubled", "halved"):
            old = self.game.rulebook.value_named(noun.price) if noun.price else unreadable()
            amount, currency = old * 2 if child(node, "doubled") else old // 2, self.scope.money()
        else:
            amount, currency = self._new_amount(node, noun.price)
        if noun.family != "item" and currency != self.scope.vocabulary.money:
            raise Unreadable
        if amount < (self.game.rulebook.settings[noun.price].least if noun.price else 1):
            raise Unreadable(f"The price of {one(noun.name)} can't be as low as {amount}.")
        self.scope.kind = noun
        return [["price", noun.name, amount, currency]]

    def priced(self, node: Node) -> list[Tree]:
        word, scope = child(node, "KIND", "NEW"), self.scope
        if word and word.name == "NEW" and (word.value[0].islower() or word.value.endswith("ing")):
            raise Unreadable
        noun = (
            scope.earlier.kind
            if word is None
            else word.value
            if word.name == "KIND"
            else scope.declare(word.value, "item")
        )
        if noun is None or (word is None and scope.earlier.is_a_move):
            raise Unreadable
        if uses := child(node, "uses"):  # of which a weapon has as many as its price
            return (
                self._detail(uses, noun)
                if noun.price and noun.family not in (fold(noun.name), "item")
                else unreadable()
            )
        return self._price(noun, node)

    wares = for_sale = priced

    def list_of_wares(self, node: Node) -> list[Tree]:
        return [clause for each in children(node, "wares") for clause in self.priced(each)]

    def reward(self, node: Node) -> list[Tree]:
        cause, setting, _ = self.laws.reason(child(node, "reason"))
        amount, currency = self._new_amount(node, setting)
        is_a_fine = bool(re.search(r"(?i)\b(?:costs?|fine|penalty)\b", self.scope.sentence))
        if (
            setting not in self.game.rulebook.settings
            or currency != self.scope.vocabulary.money
            or is_a_fine != (cause == "rejection")
        ):
            raise Unreadable
        return [["setting", setting, amount]] if not re.search(r"(?i)\balso\b", self.scope.sentence) else unreadable()

    def new_setting(self, node: Node) -> list[Tree]:
        return [checked_setting(self.game, child(node, "SETTING").value, child(node, "WORD").value)]

    def new_trait(self, node: Node) -> list[Tree]:
        values = [each.value[0].upper() + each.value[1:] for each in child(node, "choices").find("NEW")]
        is_a_place = re.search(r"(?i)\b(?:in|at) ", self.scope.sentence.partition(values[0])[0][-12:])
        name = child(node, "NEW").value.title() if child(node, "NEW") else "Place" if is_a_place else "Side"
        first = [fold(each.children[0].lexeme.text) for each in (*children(node, "opening"), *node.find("by_default"))]
        starts = [value for value in values if fold(value) in first]
        if len(starts) != len(first) or len(set(values)) < len(values):
            raise Unreadable
        return [["trait", name, values, (starts or values)[0], node.name == "game_trait"]]

    game_trait = new_trait

    def new_total(self, node: Node) -> list[Tree]:
        name, opening = child(node, "NEW").value, child(node, "opening")
        first = (child(opening, "NUMBER") or unreadable()).value if opening else 0
        clauses: list[Tree] = [["total", name, first]]
        for growth in children(node, "growth"):
            self.laws.frame(nodes(growth)[-1])
            by = count_in(child(growth, *COUNTS)) * (1 if child(growth, "rises") else -1)
            clauses.append(
                [
                    "when",
                    self.scope.event,
                    all_of(self.scope.conditions),
                    [["total", name, ["plus", ["total", name], by]]],
                    None,
                ]
            )
        return clauses

    def starting(self, node: Node) -> list[Tree]:
        if value := child(node, "VALUE"):
            trait, first = value.value
            return [["trait", trait, self.scope.vocabulary.traits[trait], first, False]]
        goods = child(node, "goods")
        amount, kind, _ = (
            self.laws.phrases.goods(goods)
            if goods
            else (child(node, "NUMBER").value, child(node, "KIND").value.name, None)
        )
        if type(amount) is not int or kind == self.scope.vocabulary.money:
            raise Unreadable
        if child(node, "newcomers"):
            return [["when", ["deed", "join the game"], None, [do("player", [["gain", amount, kind]])], None]]
        return [["start", kind, amount]]

    def changes_made(self, node: Node) -> list[Tree]:
        clauses = [clause for each in nodes(node) if each.name != "effects" for clause in self._change(each)]
        if effects := child(node, "effects"):
            self.scope.happen(["once"])
            clauses.append(["once", self.laws.statements.effects(effects)])
        return clauses

    def _change(self, node: Node) -> list[Tree]:
        numbers = [each.value for each in children(node, "RULE", "NUMBER")]
        numbers += [self._rule_entitled(each.children[0].value) for each in children(node, "by_title")]
        words = [each.value for each in children(node, "QUOTED")]
        if node.name in ("repeal", "transmute"):
            return [checked_change(self.game, [node.name, number]) for number in numbers]
        return [checked_change(self.game, ["replace", numbers[0], *words, ""][:4])]

    def _rule_entitled(self, title: str) -> int:
        wanted = fold(title.strip('"“”.'))
        found = [rule.id for rule in self.game.state.rules.values() if rule.in_force and wanted in self._titles(rule)]
        if len(found) != 1:
            raise Unreadable(f'{len(found) or "No"} rules are entitled "{title}". Give its number.')
        return found[0]

    def _titles(self, rule: Rule) -> list[str]:
        return [fold(rule.title), *([fold(enforcing.mechanic_of(self.game, rule).known_as)] if rule.mechanic else [])]


def checked_change(game: Game, change: Tree) -> Tree:
    if fault := amending.fault_in(game, change):
        raise Unreadable(fault)
    return change


def checked_setting(game: Game, name: str, words: str) -> Tree:
    try:
        return ["setting", name, lawmaking.read_value(game, game.rulebook.settings[name], words)]
    except Unclear as unclear:
        raise Unreadable(unclear.reason) from None
