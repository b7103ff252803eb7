"""Each game's view message."""
