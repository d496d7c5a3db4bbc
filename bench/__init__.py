"""Benchmarks. Each script names its own inputs; `pytest bench` runs the microbenchmarks."""
