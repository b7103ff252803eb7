"""Stored rows, put into the shapes that pages and the API share."""
