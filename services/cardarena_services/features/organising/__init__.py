"""What the organiser does and says, whether by a command or on a page."""
