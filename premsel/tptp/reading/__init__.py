"""From TPTP text to facts. A change to any file here invalidates the cache."""
