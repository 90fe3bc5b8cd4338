"""TS-CAN and its multi-task form: DeepPhys with temporal shifts (Liu et al., NeurIPS 2020)."""

from vitalflow.methods.video.masked_motion import MaskedMotion


class TsCan(MaskedMotion):
    """One head, for the pulse."""


class MttsCan(MaskedMotion):
    """Two heads on the same features."""

    heads = {"pulse_wave": "_y", "breath_wave": "_r"}
