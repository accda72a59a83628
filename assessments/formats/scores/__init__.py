"""Files of segment scores."""
