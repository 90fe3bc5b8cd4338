title: GREEN
citation: Verkruysse et al., Optics Express, 2008
modalities: [rgb, nir]
outputs: [pulse_wave]
departures:
  - Colour is averaged over the tracked face, not over a fixed box with its background.
  - On infrared video it reads the only channel.
model:
  code: vitalflow.methods.classical.green.estimate
