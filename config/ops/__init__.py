"""Running a site: serving, backups, migrating, health, the size guard and logs."""
