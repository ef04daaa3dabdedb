"""Builds the clauses that say what happens when: on an event, as soon as something holds, or in place of a gain."""

import re
from typing import Any, cast

from mailnomic.english import tree
from mailnomic.english.phrases import COUNTS, PEOPLE, VERDICTS, scaled, verdicts_in
from mailnomic.english.scope import Scope, Someone, Unreadable, child, children, nodes, settled, swapped, unreadable
from mailnomic.english.statements import RESULTS, Statements, do, merged
from mailnomic.english.tree import PLAYER, Tree, all_of, negation
from mailnomic.language.comparing import count_in
from mailnomic.language.parsing import Node

TIMES = ("dawn", "dusk", "day")
FRAMES = (*TIMES, "thereupon", "supposing", "unless", "upon", "at_enactment", "meanwhile", "in_season")
_PAYS = {"accepted": ("reward", "proposal.reward"), "rejected": ("rejection", "proposal.fine")}


class Laws:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.statements = scope, Statements(scope)
        self.phrases = self.statements.phrases

    def frame(self, node: Node) -> None:
        """A phrase that says when, or on what condition."""
        scope = self.scope
        if node.name in TIMES:
            if node.name != "day" or not scope.event:
                scope.happen(["dawn" if node.name == "day" else node.name])
            elif scope.event[0] not in TIMES:
                raise Unreadable
            scope.conditions += [self.phrases.day(each) for each in node.find("some_days")]
        elif node.name == "at_enactment":
            scope.happen(["once"])
        elif node.name == "thereupon":
            scope.happen(scope.earlier.event if scope.earlier.is_a_move and scope.earlier.event else unreadable())
            person = child(node, *PEOPLE)
            scope.cast(self.phrases.person(person, bind=True) if person else scope.someone(), PLAYER)
        elif node.name == "in_season":
            trait, value = child(node, "VALUE").value
            scope.conditions.append(["is", self.phrases._the_game(trait), trait, value])
        elif node.name == "upon":
            self._upon(node)
        else:
            event, condition = scope.event, self.phrases.condition(nodes(node)[0])
            if node.name != "supposing" and (scope.event != event or not condition):
                raise Unreadable
            scope.conditions.append(negation(condition) if node.name == "unless" else condition)

    def _upon(self, node: Node) -> None:
        scope = self.scope
        who = scope.people[0] if scope.people else scope.someone()
        if child(node, *VERDICTS):
            self.phrases._judged(node, who)
        elif child(node, "reaches"):
            scope.conditions.append(self.phrases._has(node, who))
        else:
            scope.conditions.append(self.phrases.deed(child(node, "action", "suffers") or node, who))

    def law(self, node: Node) -> list[Tree]:
        scope, body = self.scope, child(node, "effects", "caused", "dice_throw")
        frames = children(node, *FRAMES)
        after = [each for each in frames if node.children.index(each) > node.children.index(body)]
        times = sorted(
            (each for each in frames if each.name in (*TIMES, "at_enactment")), key=lambda each: each.name == "day"
        )
        for each in (*times, *(each for each in frames if each not in (*after, *times))):
            self.frame(each)
        if any(each.name in ("supposing", "unless") for each in after) and scope.event and body.name == "effects":
            raise Unreadable  # another reading has it as the last statement's own condition
        is_about_its_subject = any(each not in times for each in after) or child(node, "upon")
        statements = self._body(
            node,
            body,
            bind=bool(is_about_its_subject and body.name == "effects"),
            after=[e for e in after if e not in times],
        )
        if scope.event not in (None, ["once"]) and re.search(r"(?i)\bone-(?:time|off)\b", scope.sentence):
            raise Unreadable
        in_place = child(node, "in_place")
        return [*self._clauses(node, statements), *([self._no_longer(in_place)] if in_place else [])]

    def _no_longer(self, node: Node) -> Tree:
        """For "instead of the usual reward": the clause that takes away what the event would have paid or cost."""
        scope, condition = self.scope, all_of(self.scope.conditions)
        verdicts = scope.event[1] if scope.event and scope.event[0] == "judged" else []
        paid = _PAYS.get(verdicts[0]) if len(verdicts) == 1 else scope.deed and (scope.deed.cause, scope.deed.reward)
        kinds = {each.value.name for each in node.find("KIND")} - {scope.money()}
        is_about_more = any(tree.OTHER in each or each[:1] == ["chance"] for each in tree.within(settled(condition)))
        if not (paid and paid[1]) or kinds or is_about_more or scope.first_only:
            raise Unreadable
        return ["instead", "loss" if paid[0] == "rejection" else "gain", scope.money(), paid[0], condition, 0, []]

    def _body(self, node: Node, body: Node, bind: bool, after: list[Node]) -> list[Tree]:
        scope = self.scope
        if bind:
            body = self._with_its_subject_bound(body)
            if scope.event and any(each.name in ("supposing", "unless") for each in after):
                raise Unreadable  # another reading has it as the last statement's own condition
            with scope.about(scope.people[0] if len(scope.people) == 1 else None):
                for each in after:
                    self.frame(each)
        if body.name == "caused":
            statements = self._caused(body)
            for each in after:
                self.frame(each)
            return statements
        if body.name == "dice_throw":
            return self._dice_throw(body)
        if odds := child(node, "odds"):
            numbers = [each.value for each in odds.find("NUMBER")]
            scope.conditions.append(["chance", *numbers, 100][:3])
        if otherwise := child(node, "alternative"):
            condition = (scope.conditions and scope.conditions.pop()) or unreadable()
            return [["if", condition, self.statements.effects(body), self.statements.effects(nodes(otherwise)[0])]]
        return self.statements.effects(body)

    def _with_its_subject_bound(self, effects: Node) -> Node:
        """In "A player gains a Medal whenever they Bonk", the subject comes before its event is known."""
        first, *rest = nodes(effects)
        subject = next(iter(nodes(first)), first)
        if first.name == "alteration" and (owner := subject.first("owner")) and not self.scope.people:
            self.phrases.person(nodes(owner)[0], bind=True)  # "A player's Fame rises whenever they Bonk"
            return cast(Node, swapped(effects, nodes(owner)[0], Node("bound", [])))
        if (
            first.name != "statement"
            or subject.name not in ("someone", "everyone")
            or "every" in self.scope.sentence.lower().split()[:1] * (not self._has_a_pronoun)
        ):
            return effects
        if self.scope.people and not self.scope.people[0].role and subject.name == "everyone":
            return effects
        if self.scope.people:
            self.scope.conditions.append(self.phrases.fits(subject, self.scope.people[0]))
        elif self._has_a_pronoun or re.search(r"(?i)\b(?:upon|on|for|after|per)\b", self.scope.sentence):
            self.phrases.person(subject, bind=True)
        else:
            return effects
        return Node("effects", [Node("statement", [Node("bound", []), *first.children[1:]]), *rest])

    @property
    def _has_a_pronoun(self) -> bool:
        return bool(re.search(r"(?i)\b(?:they|theirs?|them|he|she|his|hers?|e|eirs?|it|its)\b", self.scope.sentence))

    def _dice_throw(self, node: Node) -> list[Tree]:
        if person := child(node, *PEOPLE):
            self.phrases.person(person)
        dice, faces = child(node, "DICE"), child(node, "faces")
        sides, numbers = dice.value[1] if dice else 6, {each.value for each in faces.find("NUMBER")}
        if (
            (dice and dice.value[0] != 1)
            or not (person or "die" in self.scope.sentence or "roll" in self.scope.sentence)
            or max(numbers) > sides
        ):
            raise Unreadable
        self.scope.conditions.append(
            ["chance", sides + 1 - min(numbers) if child(faces, "at_or_above") else len(numbers), sides]
        )
        if deeds := child(node, "instead_deeds"):
            who = self.scope.people[0] if person and len(self.scope.people) == 1 else unreadable()
            return merged(each for part in nodes(deeds) for each in self.statements.results(part, who))
        return self.statements.effects(child(node, "effects"))

    def _caused(self, node: Node) -> list[Tree]:
        scope, person = self.scope, child(node, *PEOPLE)
        doer = self.phrases.person(person, bind=True) if person else scope.someone()
        cause = child(node, "cause") or node
        if child(cause, "this"):
            scope.happen(scope.earlier.event if scope.earlier.is_a_move and scope.earlier.event else unreadable())
            scope.cast(doer, PLAYER)
        elif proposal := child(cause, "a_proposal"):
            scope.conditions.append(self.phrases.proposal(proposal))
            scope.cast(doer, PLAYER)
        else:
            scope.conditions.append(self.phrases.deed(child(cause, "action", "suffers") or cause, doer))
        scope.is_strict = bool(scope.deed and scope.deed.command and doer.role == PLAYER)
        with scope.about(doer):
            charges = [
                do(doer, self.statements.acts(Node("pay" if each.name == "cost" else "lose", each.children)))
                for each in children(node, "cost", "penalty")
            ]
        statements = merged(
            [*charges, *(each for result in children(node, *RESULTS) for each in self.statements.results(result, doer))]
        )
        self._require_no_rival_setting(node, statements)
        return statements

    def _require_no_rival_setting(self, node: Node, statements: list[Tree]) -> None:
        """ "An accepted proposal earns 3 Groats" changes the reward, and adds no second one."""
        scope = self.scope
        sets = (scope.event and scope.event[0] == "judged") or (
            scope.deed and (scope.deed.reward or scope.deed.name == "buy")
        )
        in_money = any(
            act[2:3] == [scope.vocabulary.money] for each in statements if each[0] == "do" for act in each[3]
        )
        if (
            sets
            and in_money
            and not node.first("extra")
            and not re.search(r"(?i)as well|in addition|on top|also", scope.sentence)
        ):
            raise Unreadable

    def _clauses(self, node: Node, statements: list[Tree]) -> list[Tree]:
        scope = self.scope
        loose = [each for each in scope.people if not each.role]
        condition, event = all_of(scope.conditions), scope.event
        if len(loose) > (not scope.roles):
            raise Unreadable
        if event == ["unread"]:
            raise Unreadable("It goes on from the sentence before, which could not be read.")
        if event and event[0] != "once":
            statements = (
                _less_what_is_implied(statements, scope.earlier.implied) if event == scope.earlier.event else statements
            )
            return (
                [["when", [*event, True] if loose else event, condition, statements, scope.first_only]]
                if statements
                else []
            )
        if loose:
            return [self._standing(node, loose[0], condition, statements)]
        if (
            not event
            and statements[0][0] == "do"
            and _is_lasting(statements)
            and isinstance(statements[0][1], list)
            and statements[0][1][0] == "each"
            and statements[0][1][1]
            and not statements[0][1][1][0] == "of"
        ):
            raise Unreadable(
                'It may be meant once or from now on. Begin with "Any player '
                'who", or with "When this rule takes effect".'
            )
        if not event and (condition or scope.earlier.event):
            raise Unreadable('It does not say when. Begin with "When this rule takes effect", "At dawn" or "Whenever".')
        return [["once", [["if", condition, statements, []]] if condition else statements]]

    def _standing(self, node: Node, who: Someone, condition: Tree | None, statements: list[Tree]) -> Tree:
        scope, acts = self.scope, statements[0][3] if statements[0][0] == "do" else []
        if condition is None or scope.event:
            raise Unreadable('It does not say which player, or when. Write "each player", or begin with "At dawn".')
        is_one_title = len(statements) == len(acts) == 1 and acts[0][0] == "gain" and self._is_a_title(acts[0][2])
        if child(node, "meanwhile") or (node.first("is_now") and is_one_title and not scope.is_a_threshold):
            return ["while", condition, acts[0][2]] if is_one_title else unreadable()
        at_once = re.search(r"(?i)\b(?:immediately|instantly)\b", scope.sentence)
        says_when = scope.is_a_threshold or child(node, "supposing", "upon") or at_once
        if not (
            says_when
            or any(
                act == ["win"] or (act[0] == "gain" and self._is_a_title(act[2])) or act == ["exalt"] for act in acts
            )
        ):
            raise Unreadable('It does not say when. Begin with "At dawn", or with "As soon as".')
        return ["as_soon_as", condition, statements, scope.first_only]

    def _is_a_title(self, name: str) -> bool:
        noun = self.scope.vocabulary.kind(name)
        return noun.family == "title" if noun else ["kind", name, "title", []] in self.scope.declared

    def verdicts(self, node: Node) -> list[Tree]:
        scope, verdict = self.scope, nodes(child(node, "outcome"))[0].name
        if verdict == "decided" or any(each.name in (*TIMES, "upon", "at_enactment") for each in nodes(node)):
            raise Unreadable
        scope.happen(["judging"])
        for each in children(node, *FRAMES):
            self.frame(each)
        scope.conditions.append(self.phrases.proposal(child(node, "a_proposal")))
        if child(node, *VERDICTS):
            scope.conditions.append(tree.any_of([["verdict", each] for each in verdicts_in(node)]))
        effects = child(node, "effects")
        statements = self.statements.effects(effects) if effects else []
        return [["verdict", all_of(scope.conditions) or unreadable(), verdict, statements]]

    # Instead

    def reason(self, node: Node | None) -> tuple[str | None, str, Tree | None]:
        """The cause of a gain or a loss, the setting that says how much it is, and what was bought."""
        if node is None:
            return None, "", None
        verdicts = [name for name in VERDICTS if node.first(name)]
        deed, ware = node.first("DEED") or node.first("DEED_NOUN"), node.first("KIND") or node.first("FAMILY")
        proposal = child(node, "a_proposal")
        if proposal and any(each.name not in VERDICTS for each in proposal.children):
            raise Unreadable
        if len(verdicts) == 1 and verdicts[0] in _PAYS:
            return *_PAYS[verdicts[0]], None
        if (ware and not deed) or (deed and deed.value.name == "buy"):
            return "purchase", "", ["ware", ware.value.name] if ware else None
        if (
            not deed
            or not deed.value.cause
            or ware
            or any(each.find("predicates") or each.find("having") for each in node.find("target"))
        ):
            raise Unreadable
        return deed.value.cause, deed.value.reward, None

    def replaced(self, node: Node) -> list[Tree]:
        scope = self.scope
        way, word = "gain" if child(node, "gains") else "loss", child(node, "KIND")
        noun = scope.noun(word) if word else scope.vocabulary.kind(scope.money()) if child(node, "pays") else None
        if noun is None:
            raise Unreadable
        who, substitute = self._whose(node, way, noun.name), child(node, "substitute")
        cause, _, ware = self.reason(child(node, "reason", "judged_reason"))
        if (number := child(node, "NUMBER")) and number.value != 1:
            raise Unreadable
        if provided := child(node, "provided"):
            scope.conditions.append(self.phrases.condition(nodes(provided)[0]))
        person, effects = child(substitute, *PEOPLE), child(substitute, "effects")
        if (person and self.phrases.person(person) is not who) or (
            child(substitute, "gains", "loses", "pays") and bool(child(substitute, "gains")) != (way == "gain")
        ):
            raise Unreadable
        statements = self.statements.effects(effects) if effects else []
        if any(
            act[2:3] == [noun.name] and each[1] is who and (act[0] == "gain") == (way == "gain")
            for each in statements
            for act in each[3]
        ):
            raise Unreadable  # another reading has that as the new amount
        return [
            [
                "instead",
                way,
                noun.name,
                cause,
                all_of([*scope.conditions, ware]),
                self._rate(substitute, noun.name),
                statements,
            ]
        ]

    def _whose(self, node: Node, way: str, kind: str) -> Someone:
        self.scope.happen([way, kind])
        who = self.phrases.person(child(node, *PEOPLE), bind=True)
        if isinstance(who, list):
            who, named = self.scope.someone(), who
            self.scope.conditions.append(["same", who, named])
        self.scope.cast(who, PLAYER)
        return cast(Someone, who)

    def _rate(self, node: Node, kind: str) -> Any:
        rate = child(node, "rate", "nothing", "flat", "shifted")
        if rate and (named := child(rate, "KIND")) and named.value.name != kind:
            raise Unreadable
        if rate is None or rate.name == "nothing":
            return 0
        if rate.name == "rate":
            return scaled(rate, ["amount"])
        count = count_in(child(rate, *COUNTS))
        return count if rate.name == "flat" else ["plus", ["amount"], -count if child(rate, "fewer") else count]

    def rated(self, node: Node) -> list[Tree]:
        scope, reasons = self.scope, children(node, "reason", "judged_reason")
        rate, way = child(node, "rate", "nothing", "flat", "shifted"), "gain" if child(node, "gains") else "loss"
        named = (rate and child(rate, "KIND")) or (node.name == "spared" and child(node, "KIND"))
        kind = named.value.name if named else scope.money()
        cause, setting, ware = self.reason(
            Node("reason", children(node, "KIND", "FAMILY")) if node.name == "discounted" else next(iter(reasons), None)
        )
        adds = (
            rate
            and rate.name in ("flat", "shifted")
            and not (
                child(node, "usual")
                or child(rate, "fewer")
                or cause == "purchase"
                or re.search(r"(?i)\bonly\b", scope.sentence)
            )
        )
        if (
            len(reasons) > 1
            or adds
            or (cause is None and rate and rate.name == "flat")
            or (cause and kind != scope.vocabulary.money)
        ):
            raise Unreadable
        if (cause in ("rejection", "purchase")) != (way == "loss") and cause not in (None, "robbery", "gift"):
            raise Unreadable
        self._whose(node, way, kind)
        for each in children(node, *FRAMES):
            self.frame(each)
        condition, amount = all_of([*scope.conditions, ware]), self._rate(node, kind)
        if condition is None and setting and type(amount) is int:
            return [["setting", setting, amount]]
        return [["instead", way, kind, cause, condition, amount, []]] if condition or cause else unreadable()

    spared = discounted = rated


def _is_lasting(statements: list[Tree]) -> bool:
    return any(act in (["win"], ["exalt"]) for each in statements if each[0] == "do" for act in each[3])


def _less_what_is_implied(statements: list[Tree], implied: tuple[str, str] | None) -> list[Tree]:
    def is_implied(act: Tree) -> bool:
        return act[1:2] == [1] and implied == (
            "gain" if act[0] == "gain" else "pay" if act[0] in ("lose", "pay") else "",
            *act[2:3],
        )

    kept = [
        [*each[:3], [act for act in each[3] if not is_implied(act)], each[4]] if each[0] == "do" else each
        for each in statements
    ]
    return [each for each in kept if each[0] != "do" or each[3]]
