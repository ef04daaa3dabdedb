"""Rules that any Nomic may use. A ruleset chooses among them, and supplies their wording."""
