"""The one training loop, with its objectives, samplers and checkpoints."""
