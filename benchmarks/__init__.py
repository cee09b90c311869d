"""SAVL beside its peers, in one run and on equal threads: `python -m benchmarks`."""
