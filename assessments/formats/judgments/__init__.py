"""Files of judgments."""
