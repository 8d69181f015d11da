"""Who is in the class, how they sign in, and what a request of theirs may do."""
