"""The local site that `grader serve` starts."""
