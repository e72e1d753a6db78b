"""File formats. Each is read into a `Grid` of text."""
