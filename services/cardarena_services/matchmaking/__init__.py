"""The Matchmaking service: decides who plays next, and requeues what was lost."""
