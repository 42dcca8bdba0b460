"""Episodes and guests from a file: `storing` makes new ones, and `updating` changes stored ones."""
