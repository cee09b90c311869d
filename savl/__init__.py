"""SAVL, a semi-automated video logger."""
