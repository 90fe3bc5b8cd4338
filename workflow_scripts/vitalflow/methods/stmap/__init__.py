"""Networks on spatial-temporal maps."""
