"""The fit and its intervals, as pure functions that the laptop and the ladder share."""
