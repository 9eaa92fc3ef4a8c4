"""Reading wikitext: the scanner, titles, anchors and tokens."""
