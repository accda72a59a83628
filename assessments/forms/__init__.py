"""Pages, commands and the API all write through these forms."""
