"""One `python -m` entry per workflow rule."""
