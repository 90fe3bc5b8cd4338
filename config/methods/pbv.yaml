title: PBV
citation: de Haan and van Leest, Physiological Measurement, 2014
modalities: [rgb]
declines:
  nir: It compares colour channels, and infrared video has only one.
outputs: [pulse_wave]
departures:
  - Colour is averaged over the tracked face, not over a fixed box with its background.
  - It starts afresh after the face has been lost for half a second or more.
  - As in rPPG-Toolbox, the signature is estimated from the recording and is not a constant.
model:
  code: vitalflow.methods.classical.pbv.estimate
