"""Networks on more than one sensor."""
