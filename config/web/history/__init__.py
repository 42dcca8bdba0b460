"""Who changed what, and taking it back. `recording.changing` is the one way to write."""
