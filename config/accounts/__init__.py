"""Who gets in: roles, the first account, signing in and the user admin."""
