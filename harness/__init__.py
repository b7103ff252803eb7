"""Real arenas, servers and users, for the tests and the benchmarks to run."""
