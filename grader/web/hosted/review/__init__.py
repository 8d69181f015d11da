"""Marking by hand: the queue, its release, and regrade requests."""
