"""Real HOL Light toplevels, loaded up to a goal and kept for the next attempt."""
