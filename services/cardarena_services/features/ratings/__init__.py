"""Stored totals, refits and standings. The arithmetic is in `cardarena.ranking`."""
