"""Benchmarks of contactless heart and breathing rate from video and radar."""
