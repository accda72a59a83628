"""Running a site: serving, the worker, backups, health and the database backends."""
