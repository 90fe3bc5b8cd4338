"""Reads the waves and rates that other tools have predicted."""
