"""Per-window scores, metrics and intervals."""
