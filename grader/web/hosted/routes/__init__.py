"""The site's pages and its API."""
