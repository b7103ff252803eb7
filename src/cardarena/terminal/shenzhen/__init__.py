"""Shenzhen Solitaire with drag and drop."""
