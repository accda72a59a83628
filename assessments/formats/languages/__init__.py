"""Languages as files and people write them."""
