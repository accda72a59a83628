"""The report in words: findings, notes and the methods paragraph, all drawn from its figures."""
