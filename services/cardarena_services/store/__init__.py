"""The database, which is the truth: tables, queries and migrations."""
