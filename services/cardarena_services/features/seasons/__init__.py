"""Seasons: entries, the final, and closing."""
