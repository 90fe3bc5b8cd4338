"""A plainly drawn driver and cabin. Drawings are (channels, height, width) floats, 0-255."""

from dataclasses import dataclass

import numpy as np

from vitalflow.simulation.scene import Scene

Colour = tuple[float, float, float] | np.ndarray

_LIGHT_SKIN = np.array([222.0, 176.0, 150.0])
_DARK_SKIN = np.array([98.0, 66.0, 50.0])
# Melanin absorbs little infrared, so skin tones differ less there.
_LIGHT_SKIN_NIR, _DARK_SKIN_NIR = 185.0, 140.0
_RGB_PULSE = np.array([0.4, 1.0, 0.7])
_NIR_PULSE = np.array([1 / 3])

# The head's drawing spans this much on each side of the face's centre, in face widths.
HEAD_REACH = (0.66, 0.98)
MOUTH_Y = 0.37


def soft_ellipse(
    x: np.ndarray, y: np.ndarray, half_width: float, half_height: float, edge: float
) -> np.ndarray:
    """1 inside an ellipse around the origin, falling to 0 over a distance of `edge`."""
    radius = np.hypot(x / half_width, y / half_height)
    slope = np.hypot(x / half_width**2, y / half_height**2) + 1e-9
    return np.clip(0.5 + (1 - radius) * (radius + 1e-6) / slope / edge, 0, 1).astype(np.float32)


class Drawing:
    """Paint on a clear sheet. `x` and `y` are each pixel's place, in face widths."""

    def __init__(self, x: np.ndarray, y: np.ndarray, grey: bool) -> None:
        self.x, self.y, self.grey = x[None, :], y[:, None], grey
        self.edge = max(1.3 * float(x[1] - x[0]), 0.008)
        # Colour is premultiplied by cover.
        self.colour = np.zeros((1 if grey else 3, len(y), len(x)), np.float32)
        self.cover = np.zeros((len(y), len(x)), np.float32)
        self.skin = np.zeros_like(self.cover)

    def ellipse(
        self, x: float, y: float, half_width: float, half_height: float, blur: float = 0.0
    ) -> np.ndarray:
        return soft_ellipse(self.x - x, self.y - y, half_width, half_height, self.edge + blur)

    def paint(self, shape: np.ndarray, colour: Colour, skin: bool = False) -> None:
        levels = np.mean(colour, keepdims=True) if self.grey else np.asarray(colour)
        self.colour += shape * (levels[:, None, None] - self.colour)
        self.cover += shape * (1 - self.cover)
        self.skin += shape * (skin - self.skin)

    def shade(self, shape: np.ndarray, change: float) -> None:
        self.colour *= 1 + change * shape


@dataclass(frozen=True)
class Look:
    """What stays the same in all of a person's recordings."""

    # From 0 for the lightest skin to 1 for the darkest.
    darkness: float
    build: float
    eye_x: float
    mouth_half_width: float
    hair: np.ndarray
    shirt: np.ndarray


def look_of(scene: Scene) -> Look:
    rng = scene.person_rng("look")
    return Look(
        darkness=rng.random(),
        build=rng.uniform(0.94, 1.04),
        eye_x=rng.uniform(0.195, 0.22),
        mouth_half_width=rng.uniform(0.16, 0.19),
        hair=rng.uniform(18, 48) * np.array([1.2, 0.95, 0.8]),
        shirt=rng.uniform(40, 150, 3),
    )


def pulse_depths(scene: Scene, grey: bool) -> np.ndarray:
    """Each channel's pulse, peak to peak, as a share of the skin's level."""
    least, most = scene.preset.pulse_depth
    return (most - look_of(scene).darkness * (most - least)) * (_NIR_PULSE if grey else _RGB_PULSE)


def draw_head(look: Look, face_px: float, grey: bool) -> Drawing:
    """The head and neck, with the face's centre in the middle."""
    x, y = (np.arange(-int(r * face_px), int(r * face_px) + 1) / face_px for r in HEAD_REACH)
    head = Drawing(x, y, grey)
    light, dark = (_LIGHT_SKIN_NIR, _DARK_SKIN_NIR) if grey else (_LIGHT_SKIN, _DARK_SKIN)
    skin = (light + look.darkness * (dark - light)) * np.ones(3)

    head.paint(head.ellipse(0, 0.6, 0.28, 0.33), 0.72 * skin, skin=True)
    head.paint(head.ellipse(0, -0.27, 0.56, 0.56), look.hair)
    for side in (-1, 1):
        head.paint(head.ellipse(side * 0.51, 0.02, 0.06, 0.13), 0.8 * skin, skin=True)
    face = head.ellipse(0, 0, 0.5, 0.67)
    head.paint(face, skin, skin=True)
    head.shade(face * ((head.x / 0.5) ** 2 + 0.4 * (head.y / 0.67) ** 2), -0.2)
    head.paint(face * (1 - head.ellipse(0, 0.1, 0.62, 0.66)), look.hair)

    for side in (-1, 1):
        eye_x = side * look.eye_x
        head.shade(head.ellipse(eye_x, -0.12, 0.14, 0.08, blur=0.09), -0.22)
        brow = head.ellipse(eye_x, -0.215, 0.135, 0.045) * (
            1 - head.ellipse(eye_x, -0.175, 0.15, 0.04)
        )
        head.paint(brow, 0.7 * look.hair)
        head.paint(head.ellipse(eye_x, -0.108, 0.102, 0.046), 0.25 * skin)
        eye = head.ellipse(eye_x, -0.098, 0.09, 0.036)
        head.paint(eye, 0.35 * skin + 125)
        head.paint(eye * head.ellipse(eye_x, -0.102, 0.043, 0.043), (34, 24, 20))
        head.shade(head.ellipse(side * 0.085, 0.07, 0.025, 0.13, blur=0.06), -0.16)
        head.paint(head.ellipse(side * 0.055, 0.19, 0.034, 0.018), 0.35 * skin)
    head.shade(head.ellipse(0, 0.06, 0.03, 0.11, blur=0.05), 0.08)
    head.shade(head.ellipse(0, 0.205, 0.11, 0.025, blur=0.04), -0.22)
    head.shade(head.ellipse(0, 0.47, 0.11, 0.02, blur=0.05), -0.15)
    head.paint(head.ellipse(0, MOUTH_Y, look.mouth_half_width, 0.056), skin * (0.8, 0.58, 0.62))
    head.paint(head.ellipse(0, MOUTH_Y - 0.004, look.mouth_half_width, 0.011), 0.25 * skin)
    return head


def draw_shoulders(look: Look, x: np.ndarray, y: np.ndarray, grey: bool) -> Drawing:
    shoulders = Drawing(x, y, grey)
    shoulders.paint(shoulders.ellipse(0, 1.75, 1.3, 1.03), look.shirt)
    shoulders.shade(shoulders.ellipse(0, 0.75, 0.42, 0.3), -0.35)
    return shoulders


def draw_cabin(vehicle: int, x: np.ndarray, y: np.ndarray, grey: bool) -> Drawing:
    cabin = Drawing(x, y, grey)
    lining = ((112, 116, 122), (134, 132, 120), (84, 92, 104))[vehicle]
    cabin.paint(np.ones_like(cabin.cover), lining)
    cabin.shade(np.tanh(cabin.y) * np.ones_like(cabin.x), -0.25)
    # The infrared lamp does not reach what lies outside.
    outside = (60, 60, 60) if grey else (176, 196, 212)
    cabin.paint(cabin.ellipse(1.65 + 0.1 * vehicle, -0.35, 0.8, 0.6), outside)
    cabin.paint(cabin.ellipse(-1.9, -0.45, 0.6, 0.35), outside)
    seat = 0.55 * np.array(lining)
    cabin.paint(cabin.ellipse(0.1, -0.05, 0.7, 0.6), seat)
    cabin.paint(cabin.ellipse(0.1, 1.7, 1.45, 1.15), seat)
    return cabin
