"""The learning algorithms. Arrays in, arrays out: no files and no threads."""
