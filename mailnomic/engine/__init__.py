"""What any Nomic needs: state, facts, law, hooks, settings and dice. It knows no particular game."""
