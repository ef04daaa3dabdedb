import pytest

from mailnomic.rulesets.game21 import RULESET
from mailnomic.rulesets.importing import BadRuleset, read_ruleset
from tests.support.table import Table

RULES = [
    ("Dog Shows", "Dogs are shown\nevery Day."),
    ("Tea", "At four:\n1. pour;\n2. stir;\n3. sip."),
    ("Currency", "Coins."),
]
LAYOUTS = {
    "dashes": "- {title}\n{text}\n",
    "numbered": "{number}. {title}\n{text}\n\n",
    "rule numbers": "Rule {number}: {title}\n\n{text}\n\n",
    "markdown": "## {title}\n\n{text}\n\n",
    "numbered markdown": "### Rule {number} — {title}\n\n{text}\n\n---\n\n",
    "underlined": "{number}. {title}\n--------\n\n{text}\n\n",
    "bold": "**{number}. {title}**\n\n{text}\n\n",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_rules(layout, line_end):
    text = "".join(LAYOUTS[layout].format(number=n, title=title, text=text) for n, (title, text) in enumerate(RULES, 1))
    rules = read_ruleset(("# Our game\n\n" + text).replace("\n", line_end), RULESET)
    assert [(rule.title, rule.text) for rule in rules[:3]] == RULES
    assert [rule.mechanic and rule.mechanic.name for rule in rules[:4]] == ["dogs", None, "groats", "offices"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_rule_is_a_ruleset(layout):
    rule = read_ruleset(LAYOUTS[layout].format(number=1, title="Obey", text="Text."), RULESET)[0]
    assert (rule.number, rule.title, rule.text) == (1, "Obey", "Text.")


def test_a_game_runs_on_its_own_numbers_and_only_its_own_mechanics():
    g = Table(rules=read_ruleset("101. Dog Shows\nWoof.\n\n205. Currency\nCoins.", RULESET))
    g.play("Ash: buy dog", gives="refused 205")
    g.play("Ash: bonk Birch", gives="unclear")
    g.judge("Ash", "accept")
    g.play("Ash: buy dog", "set dog.price 5")
    assert g.game.state.rules[101].text == "Woof." and max(g.game.state.rules) == 212


@pytest.mark.parametrize(("text", "cause"), [("Just some prose.", "no rule"), ("Rule 4: A\nx\nRule 4: B\ny", "line 3")])
def test_a_bad_ruleset_is_explained(text, cause):
    with pytest.raises(BadRuleset, match=cause):
        read_ruleset(text, RULESET)
