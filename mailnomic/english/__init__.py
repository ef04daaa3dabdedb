"""Rules that players write in English: read into a tree, said back in plain words, and run."""
