"""Builds the clauses that say what players may do: new moves, bans and limits."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from mailnomic.engine.words import fold, singular
from mailnomic.english import tree
from mailnomic.english.laws import FRAMES, Laws
from mailnomic.english.phrases import COUNTS, PEOPLE
from mailnomic.english.scope import Scope, Someone, Unreadable, child, children, nodes, swapped, unreadable
from mailnomic.english.statements import ACTS, RESULTS, do, merged
from mailnomic.english.tree import OTHER, PLAYER, Tree, all_of, compare, negation
from mailnomic.language.comparing import count_in
from mailnomic.language.parsing import Node

# What a verb does to its object, where the sentence doesn't say.
_USES_UP = set(
    "eat drink use burn destroy sell smash sacrifice discard redeem consume trade cash return pawn scrap melt".split()
)
_MAKES = set(
    (
        "build make craft bake brew forge claim take collect catch construct "
        "create hire adopt grow pick mint draw mine harvest gather"
    ).split()
)
_CONDITIONS = (
    "while_so",
    "in_season",
    "supposing",
    "unless",
    "meanwhile",
    "lacking",
    "before_day",
    "after_day",
    "on_days",
)


class Moves:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.laws = scope, Laws(scope)
        self.phrases, self.statements = self.laws.phrases, self.laws.statements
        self.implied: tuple[str, str] | None = None

    def _mover(self, node: Node | None) -> Someone:
        scope = self.scope
        if node is None:
            return scope.people[0] if scope.people else scope.someone()
        who = self.phrases.person(node, bind=True) if node.name != "pronoun" or scope.people else scope.someone()
        if isinstance(who, list):
            who, named = scope.someone(), who
            scope.conditions.append(["same", who, named])
        return who

    def _conditions(self, node: Node, who: Someone, only: Iterable[Node] | None = None) -> None:
        with self.scope.about(who if len(self.scope.people) == 1 else None):
            for each in children(node, *_CONDITIONS) if only is None else only:
                self._condition(each, who)

    def _condition(self, node: Node, who: Someone) -> None:
        if node.name in FRAMES:
            event = self.scope.event
            self.laws.frame(node)
            if self.scope.event != event:
                raise Unreadable
        elif node.name == "lacking":
            self.scope.conditions.append(self.phrases.predicate(node, who))
        elif node.name == "while_so":
            self.scope.conditions.append(self.phrases.predicate(nodes(node)[0], who))
        elif node.name == "on_days":
            self.scope.conditions.append(self.phrases.day(nodes(node)[0]))
        else:
            test = "fewer_than" if node.name == "before_day" else "at_least" if child(node, "from_day") else "more_than"
            self.scope.conditions.append(compare(test, ["day"], node.first("NUMBER").value))

    # "may"

    def permission(self, node: Node) -> list[Tree]:
        scope, move = self.scope, nodes(child(node, "move"))[0]
        subject = child(node, *PEOPLE)
        leading = [
            each for each in children(node, *_CONDITIONS) if node.children.index(each) < node.children.index(subject)
        ]
        is_bound_above = subject.name in ("pronoun", "that_player") and any(
            each.first("someone") or each.first("pronoun") is None for each in leading
        )
        for each in leading if is_bound_above else ():
            self.laws.frame(each)
        who = self._mover(subject)
        if scope.event:
            raise Unreadable
        self._conditions(node, who, [each for each in leading if not is_bound_above])
        later = [each for each in children(node, *_CONDITIONS) if each not in leading]
        return self._known(node, move, who, later) if move.name == "known" else self._new_move(node, move, who, later)

    def _costs(self, node: Node) -> list[Tree]:
        return [
            ["pay", *self.statements._own(goods)]
            for price in children(node, "price")
            for goods in child(price, "cost").find("goods")
        ]

    def _limits(self, node: Node, name: str, condition: Tree | None) -> list[Tree]:
        limits = children(node, "limit")
        if any(not child(each, "times") for each in limits) and len(limits) > 1:
            raise Unreadable  # "once each Day" is one limit
        return [["limit", name, condition, *limit_in(each)] for each in limits]

    def _known(self, node: Node, move: Node, who: Someone, later: list[Node]) -> list[Tree]:
        """ "May" says something new of a move that the game has only with a price, a limit or an "only"."""
        scope, action, counted = self.scope, child(move, "action"), child(move, "counted_thing")
        own = all_of(scope.conditions)
        scope.conditions = []
        if action:
            ware = self.phrases.deed(action, who)
        else:
            self.phrases._does(child(move, "DEED").value.name if child(move, "DEED") else "buy", who)
            ware = ["ware", scope.noun(counted).name if counted else self._on_sale(move, node)]
        name, targets, scope.conditions = scope.deed.name if scope.deed else "", all_of(scope.conditions), []
        self._conditions(node, who, later)
        allowed = all_of([own, *scope.conditions])
        with scope.about(who):
            costs = self._costs(node)
        if children(node, "purpose", "ensues", "if_it_has") and not (costs and name == "buy"):
            raise Unreadable
        if costs and name == "buy":
            return self._purchase(node, who, ware, costs, allowed)
        clauses = self._limits(node, name, all_of([ware, targets])) if not allowed else []
        if scope.deed and scope.deed.is_rationed and any(each[3] > 1 for each in clauses):
            raise Unreadable(f"Another rule lets a player {name} less often than that, and must be changed first.")
        if counted and child(move, "daily") and not allowed:
            clauses.append(["limit", name, ware, count_in(child(counted, *COUNTS)), "day"])
        if child(node, "only") and allowed and not counted:
            clauses += [["ban", name, all_of([ware, targets, negation(allowed)])], *self._limits(node, name, ware)]
        elif child(node, "only") and targets and not clauses:
            clauses.append(["ban", name, all_of([ware, negation(targets)])])
        if costs or not clauses:
            raise Unreadable
        return clauses

    def _on_sale(self, move: Node, node: Node) -> str:
        if not child(node, "price"):
            raise Unreadable
        return self.scope.declare(child(move, "NEW").value, "item").name

    def _purchase(
        self, node: Node, who: Someone, ware: Tree | None, costs: list[Tree], allowed: Tree | None
    ) -> list[Tree]:
        if not ware or ware[0] != "ware" or children(node, "purpose", "ensues"):
            raise Unreadable
        noun = self.scope.vocabulary.kind(ware[1])
        is_plain = (
            len(costs) == 1
            and type(costs[0][1]) is int
            and (cost := self.scope.vocabulary.kind(costs[0][2]))
            and cost.family in ("currency", "counter")
        )
        if is_plain and (noun is None or noun.family == "item" or noun.price):
            if allowed and noun and noun.price and not child(node, "only"):
                raise Unreadable
            bans = [["ban", "buy", all_of([ware, negation(allowed)])]] if allowed else []
            return [["price", ware[1], *costs[0][1:]], *bans, *self._limits(node, "buy", ware)]
        name = f"buy {fold(singular(ware[1]))}"
        return [
            ["move", name, None, allowed, [do(who, [*costs, ["gain", 1, ware[1]]])]],
            *self._limits(node, name, None),
        ]

    def _new_move(self, node: Node, move: Node, who: Someone, later: list[Node]) -> list[Tree]:
        scope = self.scope
        effect = nodes(move)[0] if move.name == "effectual" else None
        name = self._verb_before(move) if effect else child(move, "NEW_VERB").value
        target = child(move, "whom") or (
            effect
            and next(
                (
                    each
                    for each in (child(effect, "someone"), (child(effect, "stock") or effect).first("someone"))
                    if each
                ),
                None,
            )
        )
        scope.vocabulary = scope.vocabulary.with_move(name, bool(target))
        scope.is_strict = True
        self.phrases._does(name, who)
        if target:
            described = target if target.name == "someone" else child(target, "someone")
            scope.cast(self.phrases.person(described, bind=True) if described else scope.someone(), OTHER)
            effect = effect and swapped(effect, target, Node("done_to", []))
        with scope.about(who):
            # The object comes first, or "it" would be the price.
            thing, own = (["player"], []) if target else (None, []) if effect else self._object(move, name, who)
            its_kind, costs = scope.kind, self._costs(node)
            scope.kind = its_kind if thing and thing[0] == "noun" and its_kind else scope.kind
            if name == "sell" or (name in _USES_UP and thing and costs and self._is_paid_for(node)):
                costs = [["gain", *each[1:]] for each in costs]
        said = [
            each
            for part in (*([effect] if effect else []), *children(node, "purpose", "ensues"))
            for each in self._effects(part, who)
        ]
        if effect and effect.name == "removes":
            said[0][3] = [["pay", *act[1:]] if said[0][1] is who else act for act in said[0][3]]
        if effect and not target and (kind := effect.first("KIND")):
            thing = ["noun", fold(singular(kind.value.name))]
        self._conditions(node, who, later)
        acts = [*costs, *self._less_what_is_said(own, said, who)]
        acts.sort(key=lambda act: act[0] != "pay")
        statements = merged([*([do(who, acts)] if acts else []), *said])
        return [["move", name, thing, all_of(scope.conditions), statements], *self._limits(node, name, None)]

    def _is_paid_for(self, node: Node) -> bool:
        """In "may trade in a Hat for 2 Groats", the Groats are what the player gets."""
        return bool(re.search(r"(?i)\b(?:trade|redeem|cash|return|pawn|scrap)\b[^,]* for ", self.scope.sentence))

    def _verb_before(self, move: Node) -> str:
        """The grammar keeps no keyword, so the verb of "may pay 2 Groats to remove a Demerit" is found in the text."""
        verbs = (
            "gain|receive|get|earn|collect|obtain|take|steal|become|wake|revive|remove|destroy|erase|clear|cancel"
            "|raise|increase|reduce|lower|decrease|knock|win|reset|set|double|give|pay|transfer"
        )
        found = re.findall(
            rf"(?i)\b(?:may|can|to)\W+(?:[^.]*?, )??({verbs})\b(?! (?:a fee|\w+ \w+ to))", self.scope.sentence
        )
        if not found or found[0].lower() in ("give", "pay", "transfer"):
            raise Unreadable('Give the move a verb of its own, as in "may pray to gain 1 Groat".')
        return str(found[0].lower())

    def _object(self, move: Node, verb: str, who: Someone) -> tuple[Tree | None, list[Tree]]:
        """What the move's command takes, and what its verb does with that."""
        scope, thing, place = self.scope, child(move, "object"), child(move, "destination")
        if move.name == "barter":
            given = [["pay", *self.statements._own(each)] for each in child(move, "cost").find("goods")]
            if verb not in ("exchange", "trade", "swap", "convert", "turn", "sell", "redeem", "cash"):
                raise Unreadable
            return ["noun", fold(singular(given[0][2]))], [
                *given,
                *(["gain", *self.statements._own(each)] for each in children(move, "goods")),
            ]
        if place:
            trait = child(place, "TRAIT").value if child(place, "TRAIT") else child(place, "VALUE").value[0]
            return [
                "trait",
                trait,
                [each.value[1] for each in children(place, "VALUE")] or scope.vocabulary.traits[trait],
            ], []
        if thing is None:
            return (["noun", fold(noun.children[0].value)] if (noun := child(move, "idle_noun")) else None), []
        if goods := child(thing, "goods"):
            return ["noun", fold(child(thing, "idle_noun").children[0].value)], [
                ["gain", *self.statements._own(goods)]
            ] if verb in _MAKES else unreadable()
        new = child(thing, "NEW")
        if new and not (verb in _MAKES and new.value[0].isupper()):
            return ["noun", fold(new.value)], [] if new.value[0].islower() or not child(
                thing, *COUNTS
            ) else unreadable()
        noun = (
            scope.noun(thing, "item")
            if new or child(thing, "KIND")
            else scope.kind or scope.earlier.kind or unreadable()
        )
        if not thing.children and noun.family in ("counter", "currency"):
            raise Unreadable
        count = count_in(child(thing, *COUNTS)) if child(thing, *COUNTS) else 1
        if verb not in _USES_UP | _MAKES:
            scope.conditions += [tree.has(who, noun.name)] if tree.has(who, noun.name) not in scope.conditions else []
            return ["noun", fold(singular(noun.name))], [] if noun.family not in (
                "counter",
                "currency",
            ) else unreadable()
        self.implied = "pay" if verb in _USES_UP else "gain", noun.name
        return ["noun", fold(singular(noun.name))], [[self.implied[0], count, noun.name]]

    def _less_what_is_said(self, own: list[Tree], said: list[Tree], who: Someone) -> list[Tree]:
        """In "may eat a Pie, destroying it", the Pie is used up once."""
        for statement in said if self.implied else ():
            if statement[0] == "do" and statement[1] is who:
                statement[3] = [act for act in statement[3] if [act[0].replace("lose", "pay"), *act[1:]] not in own]
        said[:] = [each for each in said if each[0] != "do" or each[3]]
        return own

    def _effects(self, node: Node, who: Someone) -> list[Tree]:
        if node.name == "ensues":
            return self.statements.effects(nodes(node)[0])
        if node.name != "purpose":
            return self.statements.results(node, who)
        if theirs := child(node, "their_deeds"):
            return [each for part in nodes(theirs) for each in self.statements.results(part, self.scope.in_role(OTHER))]
        return [each for part in children(node, *ACTS, *RESULTS) for each in self.statements.results(part, who)]

    # "may not"

    def _each_ban(self, node: Node, deeds: list[Node], build: Callable[["Moves", Node], Tree]) -> list[Tree]:
        """Each deed in a list is an event of its own, so each is built afresh."""
        clauses = []
        for deed in deeds:
            scope = replace(self.scope, event=None, people=[], conditions=[])
            clauses.append(build(Moves(scope), deed))
            self.scope.had_a_choice |= scope.had_a_choice
            if not (scope.deed and scope.deed.command) or any(not each.role for each in scope.people):
                raise Unreadable
        return clauses

    def _subject(self, node: Node) -> tuple[Someone, list[Node]]:
        """Whom the ban is on, and the conditions that are still to be read."""
        subject, conditions = child(node, *PEOPLE, "nobody"), children(node, *_CONDITIONS)
        if any(each.name in FRAMES and each not in conditions for each in nodes(node) if each.name != "day"):
            raise Unreadable
        self.scope.conditions += [
            self.phrases.day(each.first("some_days")) for each in children(node, "day") if each.first("some_days")
        ]
        if subject and subject.name in ("pronoun", "that_player") and conditions:
            self.laws.frame(conditions.pop(0))
        return self._mover(subject), conditions

    def forbidden(self, node: Node) -> list[Tree]:
        def build(moves: Moves, action: Node) -> Tree:
            who, conditions = moves._subject(node)
            if action.name == "that_move":
                earlier = moves.scope.earlier
                moves.phrases._does(earlier.event[1] if earlier.is_a_move and earlier.event else unreadable(), who)
            clause: Tree = (
                ["ban", None]
                if action.name == "that_move"
                else moves._too_often(action, who)
                if action.name == "too_often"
                else ["ban", moves.phrases.deed(action, who)]
            )
            moves._conditions(node, who, conditions)
            return [
                clause[0],
                moves.scope.deed and moves.scope.deed.name,
                all_of([clause[1], *moves.scope.conditions]),
                *clause[2:],
            ]

        return self._each_ban(node, children(node, "action", "too_often", "that_move"), build)

    def _too_often(self, node: Node, who: Someone) -> Tree:
        if counted := child(node, "counted_thing"):
            deed, ware = child(node, "DEED") or child(counted, "DEED_NOUN"), child(counted, "KIND", "FAMILY")
            self.phrases._does((deed or unreadable()).value.name, who)
            return ["limit", ware and ["ware", ware.value.name], count_in(child(counted, *COUNTS)), "day"]
        times, period = limit_in(node)
        return [
            "limit",
            self.phrases.deed(child(node, "action"), who),
            1 if child(node, "twice_over") else times,
            period,
        ]

    def limited(self, node: Node) -> list[Tree]:
        return self.forbidden(Node("forbidden", [child(node, *PEOPLE), Node("too_often", node.children[1:])]))

    def shielded(self, node: Node) -> list[Tree]:
        def build(moves: Moves, passive: Node) -> Tree:
            who, conditions = moves._subject(node)
            moves._conditions(node, who, conditions)
            ware = moves.phrases.deed(passive, who)
            return ["ban", moves.scope.deed and moves.scope.deed.name, all_of([ware, *moves.scope.conditions])]

        return self._each_ban(node, children(node, "passive"), build)

    def barred(self, node: Node) -> list[Tree]:
        def build(moves: Moves, part: Node) -> Tree:
            who, conditions = moves._subject(Node("", children(node, *_CONDITIONS, *FRAMES)))
            ware = child(node, "KIND", "FAMILY")
            asked = moves.phrases.deed(Node("action", children(part, "DEED", "DEED_NOUN", "target", "ware")), who)
            if ware and not (moves.scope.deed and moves.scope.deed.has_a_ware):
                raise Unreadable
            moves._conditions(node, who, conditions)
            by = child(part, *PEOPLE)
            whom = by and moves.phrases.fits(by, who)
            whom = negation(whom or unreadable()) if node.name == "only_by" else whom
            return [
                "ban",
                moves.scope.deed and moves.scope.deed.name,
                all_of([ware and ["ware", ware.value.name], asked, whom, *moves.scope.conditions]),
            ]

        return self._each_ban(node, children(node, "passive", "action") or [node], build)

    only_by = barred

    def requirement(self, node: Node) -> list[Tree]:
        def build(moves: Moves, action: Node) -> Tree:
            who, _ = moves._subject(node)
            with moves.scope.about(who):
                needed = moves.phrases.predicate(child(node, "predicates", "holdings", "all_held", "any_held"), who)
            if moves.scope.event or not needed or action.name != "action":
                raise Unreadable
            ware = moves.phrases.deed(action, who)
            return [
                "ban",
                moves.scope.deed and moves.scope.deed.name,
                all_of([ware, *moves.scope.conditions, negation(needed)]),
            ]

        return self._each_ban(node, children(node, "action", "too_often"), build)

    def cap(self, node: Node) -> list[Tree]:
        self._mover(child(node, *PEOPLE, "nobody"))
        noun = self.scope.noun(kind) if (kind := child(node, "kind")) else self.scope.earlier.kind
        if noun is None or self.scope.event:
            raise Unreadable
        most, condition = count_in(child(node, *COUNTS)), all_of(self.scope.conditions)
        if not child(node, "excess_lost"):
            return [["cap", noun.name, most, condition]]
        over = compare("more_than", ["count", PLAYER, noun.name], most)  # so that a gift is not refused
        return [["as_soon_as", all_of([condition, over]), [do(PLAYER, [["set", noun.name, most]])], None]]

    def limit_this(self, node: Node) -> list[Tree]:
        earlier, person = self.scope.earlier, child(node, *PEOPLE)
        if not (earlier.is_a_move and earlier.event) or (
            person and person.name not in ("pronoun", "that_player") and person.children
        ):
            raise Unreadable
        return self._limits(node, earlier.event[1], None)


def limit_in(node: Node) -> tuple[int, str | int]:
    times = child(node, "times")
    count = 1 if not (times and times.children) else times.first("NUMBER").value if times.first("NUMBER") else 2
    if spaced := child(node, "spaced"):
        return count, spaced.first("NUMBER").value or unreadable()
    return count, "day" if child(node, "daily") or not times else "game"
