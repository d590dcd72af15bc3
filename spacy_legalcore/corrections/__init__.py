"""A reviewer's corrections: their file, and their effect on a Doc."""
