"""The Rating service: fits ratings to all stored results at once."""
