"""Measures dbal beside its peers. docs/benchmarks.md describes the methods."""
