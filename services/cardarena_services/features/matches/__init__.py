"""Matches, from the queue to stored results and replays."""
