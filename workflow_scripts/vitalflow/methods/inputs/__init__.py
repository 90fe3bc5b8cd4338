"""How clips of a prepared recording become network inputs."""
