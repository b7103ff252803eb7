"""Load a bot, play it on this machine, and connect or submit it to an arena."""
