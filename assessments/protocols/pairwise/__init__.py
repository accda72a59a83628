"""Which of two translations is better."""
