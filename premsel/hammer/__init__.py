"""From a ranking to a checked proof."""
