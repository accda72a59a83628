"""Planning, computing and storing scores."""
