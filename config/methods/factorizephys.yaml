title: FactorizePhys
citation: >-
  Joshi, Agaian and Cho. FactorizePhys: matrix factorization for multidimensional attention in
  remote physiological sensing. NeurIPS 2024.
modalities: [rgb, nir]
outputs: [pulse_wave]
departures:
  - >-
    The loss correlates each clip with its label over time. The reference correlates across the
    batch at each instant, which the variant batch-pearson keeps.
  - >-
    When predicting, the attention module's minima and the output's scaling are taken per clip, not
    per batch, so that a clip's wave does not depend on its neighbours.
  - >-
    A clip's last difference is taken with the recording's next frame. The reference repeats the
    last frame, which makes that difference zero.
model:
  code: vitalflow.methods.video.factorizephys.FactorizePhys
  width: 16
  dropout: 0.1
  padded: false
input:
  code: vitalflow.methods.inputs.video.VideoClipsWithNextFrame
  frames: 160
  size_px: 72
  normalisation: raw
  crop_share: 1.0
objective:
  code: vitalflow.training.objectives.waves.NegativePearson
training:
  labels: [pulse_wave]
  label_form: standardised
  optimiser: adam
  learning_rate: 1.0e-3
  schedule: one_cycle
  batch_size: 4
  epochs: 10
prediction: {standardise: true}
variants:
  batch-pearson:
    objective: {code: vitalflow.training.objectives.waves.NegativePearsonAcrossBatch}
  no-fsam:
    model: {code: vitalflow.methods.video.factorizephys.FactorizePhysWithoutFsam}
reduced:
  model: {width: 8, dropout: 0.0, padded: true}
  input: {frames: 64, size_px: 12, crop_share: 0.6}
  training: {steps: 150, stride_frames: 16, learning_rate: 9.0e-3}
