"""The front ends that other programs talk to."""
