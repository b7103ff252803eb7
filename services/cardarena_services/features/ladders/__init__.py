"""Ladders, and the operator's file that sets them up."""
