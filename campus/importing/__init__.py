"""Notes from files: `storing` makes a notebook, `updating` and `editing` change one."""
