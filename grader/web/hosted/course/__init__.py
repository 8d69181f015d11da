"""The published versions of the course, and when each quiz is open."""
