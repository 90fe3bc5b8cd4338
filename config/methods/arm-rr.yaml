title: ARM-RR
citation: Tarassenko et al., Physiological Measurement, 2014
modalities: [rgb, nir]
outputs: [rr_bpm]
reconstructed: true
departures:
  - Its constants have not been checked against the article.
  - Poles shared with the background are not cancelled, since only the face's colour is kept.
model:
  code: vitalflow.methods.classical.arm_rr.estimate
  window_s: 30.0
  band_hz: [0.1, 0.7]
  model_rate_hz: 2.0
  order: 7
  # The slowest pole with this share of the largest radius is the breathing.
  pole_share: 0.95
