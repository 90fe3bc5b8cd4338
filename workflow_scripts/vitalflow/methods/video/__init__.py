"""Networks on face crops."""
