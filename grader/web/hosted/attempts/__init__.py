"""One person's work on one quiz: saves, tries, time, and the grade that follows."""
