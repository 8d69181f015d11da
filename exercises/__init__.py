"""Lets the bundled exercises travel in the wheel as `grader.exercises`."""
