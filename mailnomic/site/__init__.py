"""The game's site: static pages that need no server and nothing from another host. Only the search has JavaScript."""
