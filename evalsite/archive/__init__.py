"""A test set with its campaigns as one archive, which another site can import."""
