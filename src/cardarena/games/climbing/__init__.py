"""What climbing games share: tricks, going out, places, points and the swap. Not a game itself."""
