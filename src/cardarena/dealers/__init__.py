"""Plays hold'em bots that were written for another contest's dealer, as they are."""
