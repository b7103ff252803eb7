"""What a game is written with. It names no game."""
