"""Made-up data for the examples and the benchmarks."""
