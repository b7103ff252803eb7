"""Owners: sign-up, invites, tokens and quotas."""
