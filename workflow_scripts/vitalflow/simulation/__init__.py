"""Synthetic drivers, written in the datasets' real layouts."""
