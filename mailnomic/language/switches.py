"""The settings that say how much English the server reads."""

from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic("language")
ENFORCE_TEXT = RULE.setting("rules.enforce_text", False, "whether each new text is enforced without being asked")
SENTENCES = RULE.setting("moves.sentences", True, "whether moves may be written as sentences", in_old_games=False)
