"""One archive of the database and the stored files. See docs/backups.md."""
