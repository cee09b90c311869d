"""One module for each format that a log can be written in."""
