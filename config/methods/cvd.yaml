title: CVD
citation: >-
  Niu, Yu, Han et al. Video-based remote physiological measurement via cross-verified feature
  disentangling. ECCV 2020.
modalities: [rgb, nir]
outputs: [pulse_wave, hr_bpm]
departures:
  - The regions are drawn once on the recording's mean face, onto which each frame is warped.
  - Maps stay in float32. Infrared gives one channel in place of six.
  - Decoded maps do not move batch norm's running statistics.
  - A clip outside 40 to 149 bpm is left out of the spectral terms.
  - The batch size is our choice.
model: {code: vitalflow.methods.stmap.cvd.Cvd, width: 64, blocks: 2}
stmap: cvd_multiscale
input:
  code: vitalflow.methods.inputs.mstmap.MultiscaleInput
  frames: 300
  rows: 320
  columns: 320
# The weights of the authors' released example, under which the disentangling counts for little.
objective:
  code: vitalflow.training.objectives.cvd.CrossVerifiedLoss
  wave_weight: 0.02
  rebuilding_weight: 2.5e-6
  code_weight: 5.0e-6
training:
  labels: [hr_bpm, pulse_wave]
  optimiser: adam
  learning_rate: 5.0e-4
  schedule: constant
  batch_size: 32
  epochs: 70
  stride_frames: 15
  sampler: equal_sources
  select: last
prediction: {standardise: true}
variants:
  # About the article's weights, which have not been checked against it.
  strong_disentangling:
    objective: {wave_weight: 2.0, rebuilding_weight: 50.0, code_weight: 10.0}
reduced:
  model: {width: 8, blocks: 1}
  input: {rows: 8, columns: 160}
  training: {steps: 150, batch_size: 8, learning_rate: 1.0e-2, schedule: one_cycle}
