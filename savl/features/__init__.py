"""From a picture to a vector."""
