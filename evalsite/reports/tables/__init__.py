"""The report's tables. Each is a function of one report, and may come out empty."""
