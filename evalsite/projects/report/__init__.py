"""The report of a project, and that of a test set, which is the same with one member."""
