"""Using a game: opening it, the transaction, running commands, closing a Day and backing up."""
