"""Video and stills: decoding, presentation times, cuts and timecode.

This is the only package that imports PyAV. Times are exact fractions of a second, counted from
a source's first picture, and ranges of time are half-open.
"""
