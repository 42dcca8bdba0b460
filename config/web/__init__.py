"""The Django machinery that the three apps share."""
