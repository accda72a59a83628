"""Taking over the judgments of earlier campaigns, as copies that point to where they were given."""
