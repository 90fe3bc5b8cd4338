"""Chorus, our own method: many regions or echoes give evidence for each rate."""
