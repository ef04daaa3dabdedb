"""The games that can be founded."""
