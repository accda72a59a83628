"""Stored scores, arranged for the leaderboard and the segment browser."""
