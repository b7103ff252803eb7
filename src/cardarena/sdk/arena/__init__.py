"""Reaching an arena: the client, credentials, connecting a bot and submitting one."""
