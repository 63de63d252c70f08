"""The default ranker: cheap candidates, then a small network over many signs of relevance."""
