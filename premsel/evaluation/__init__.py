"""Measuring rankers on a library."""
