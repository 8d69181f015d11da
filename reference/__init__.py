"""The reference implementation that the bundled course is marked against."""
