"""What machines say: scores, taggers and the leaderboard."""
