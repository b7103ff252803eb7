"""People's tables: unrated, driven by requests, and kept only in the database."""
