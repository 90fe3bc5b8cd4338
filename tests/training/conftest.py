from functools import cache

import pytest

from vitalflow.simulation.noise_recording import noise_recording


@pytest.fixture(scope="session")
def noise(tmp_path_factory):
    """Gives a modality's prepared recording of noise."""
    return cache(lambda modality: noise_recording(tmp_path_factory.mktemp("noise"), modality))
