"""What the `vitalflow` command does. Each module is imported only when its command runs."""
