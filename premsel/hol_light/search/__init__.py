"""Proving by a search over tactics, and refuting by trying small values."""
