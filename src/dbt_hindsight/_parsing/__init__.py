"""From a `Grid` of text to a table of the declared types, whatever the file format."""
