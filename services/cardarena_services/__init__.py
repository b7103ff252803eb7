"""The servers that make up an arena. They meet only in `proto/` and the database."""
