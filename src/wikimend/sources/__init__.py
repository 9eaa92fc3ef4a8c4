"""Where a wiki's pages come from."""
