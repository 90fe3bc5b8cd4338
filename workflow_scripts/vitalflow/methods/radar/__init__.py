"""Networks on radar cubes."""
