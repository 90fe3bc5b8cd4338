"""Rates for unlabelled recordings. Unlike in a table, a method may decline to answer here."""
