"""The referee, clocks, seating and replays, shared by the laptop and the ladder."""
