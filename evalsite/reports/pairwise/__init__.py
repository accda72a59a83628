"""What the pairwise protocol adds to a report. The rest knows it only through `report.PairwiseReport`."""
