"""Filters, rate read-outs and reference signals."""
