"""The expected tables, computed in plain Python from the documented rules and independently of the macros."""
