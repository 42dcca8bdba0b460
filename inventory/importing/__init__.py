"""Pokémon from a file: as a new inventory, or as an update of a stored one."""
