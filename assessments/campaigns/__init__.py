"""Planning a campaign, and who judges what."""
