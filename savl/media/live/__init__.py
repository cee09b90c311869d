"""Cameras and feeds.

A `Feed` receives packets and lays them on a `Tape`, which is one timeline however often the signal
drops. The tape keeps its last minute in memory and the rest in a recording. Any number of
`TapeSource`s play it, each with a decoder of its own, so that none can hold up the recording.
"""
