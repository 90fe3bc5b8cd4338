"""Settings and the plan of jobs. Nothing here imports torch."""
