title: POS
citation: Wang et al., IEEE Transactions on Biomedical Engineering, 2017
modalities: [rgb]
declines:
  nir: It compares colour channels, and infrared video has only one.
outputs: [pulse_wave]
departures:
  - Colour is averaged over the tracked face, not over a fixed box with its background.
  - It starts afresh after the face has been lost for half a second or more.
model:
  code: vitalflow.methods.classical.pos.estimate
  window_s: 1.6
