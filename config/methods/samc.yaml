title: SAMC
citation: >-
  Tulyakov, Alameda-Pineda, Ricci et al. Self-adaptive matrix completion for heart rate estimation
  from face videos under realistic conditions. CVPR 2016.
modalities: [rgb]
declines:
  nir: It compares colour channels, and infrared video has only one.
outputs: [hr_bpm]
reconstructed: true
departures:
  - Its constants and its solver have not been checked against the article.
  - The regions are the 25 cells of the STMap.
  - Each window's chrominance is scaled by its own spread, so nothing is tuned on labels.
  - It gives no answer on a ready-made STMap, whose traces have lost their relative sizes.
model: {code: vitalflow.methods.classical.samc.estimate, window_s: 10.0, rounds: 100}
stmap: nest_5x5
