"""Quicker ways to compute PyTorch's layers on a CPU. Each gives the same result, up to rounding."""
