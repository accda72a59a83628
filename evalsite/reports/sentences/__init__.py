"""The items behind each count of a report."""
