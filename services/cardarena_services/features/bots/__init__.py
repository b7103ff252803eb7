"""Bots and their versions: submitting, connecting, retiring and sanctions."""
