"""Where files come from: listing and fetching them, and what their paths say."""
