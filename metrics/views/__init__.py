"""The test set's pages, and the Taggers page."""
