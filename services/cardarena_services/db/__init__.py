"""The connection, migrations and backups. The tables are with their features."""
