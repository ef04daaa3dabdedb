"""Moves written as sentences. Each is turned into plain commands, or asked about, or passed over as chat."""
