"""From HOL Light source to facts, executing nothing. A change here invalidates the cache."""
