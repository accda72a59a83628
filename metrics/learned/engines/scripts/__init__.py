"""These run in a model's own environment, and so import nothing of the site."""
