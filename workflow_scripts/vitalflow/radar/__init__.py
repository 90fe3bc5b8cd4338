"""Raw captures, the radar cube and localisation."""
