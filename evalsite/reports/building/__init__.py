"""From the database to the figures of a report. Only the process that computes one imports this."""
