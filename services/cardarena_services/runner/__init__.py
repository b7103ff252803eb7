"""The Runner: plays submitted bots, each in a sandbox. It reaches no database or broker."""
