"""The running system: from footage and key presses to a log."""
