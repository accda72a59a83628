"""One module for each group of calls. Its first line describes the group on the docs page."""
