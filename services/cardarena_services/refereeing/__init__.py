"""Plays each match in a referee's process of its own, for the Engine and the Runner alike."""
