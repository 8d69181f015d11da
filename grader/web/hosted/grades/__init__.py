"""The whole class's grades, as lists and as files."""
