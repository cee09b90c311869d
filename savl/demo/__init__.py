"""Footage and stills that need no download."""
