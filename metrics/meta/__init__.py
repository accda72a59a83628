"""A metric against human verdicts. Pure: arrays in, figures out."""
