"""Batch runs of slices over goals, and the strategies and schedules that come of them."""
