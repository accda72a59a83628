"""Simulations whose truth is known. Tests run a few rounds of each, and benchmarks/ runs many."""
