"""Reading and writing files, in plain Python. `reading.read` is the way in."""
