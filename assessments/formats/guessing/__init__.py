"""What a file's names, headings and texts suggest, kept apart from parsing."""
