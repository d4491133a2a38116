"""A study: what is open, with its settings, edits and walks, and the file that keeps them."""
