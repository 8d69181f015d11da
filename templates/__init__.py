"""Lets the templates travel in the wheel as `grader.templates`."""
