"""Front ends for a terminal."""
