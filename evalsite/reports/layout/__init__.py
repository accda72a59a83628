"""The report as HTML shows it, on the site and in a standalone file."""
