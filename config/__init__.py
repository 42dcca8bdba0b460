"""Wiring, and the machinery that the three apps share."""
