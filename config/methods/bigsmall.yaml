title: BigSmall
citation: >-
  Narayanswamy, Liu, Yang, Ma, Liu, McDuff and Patel. BigSmall: efficient multi-task learning for
  disparate spatial and temporal physiological measurements. WACV 2024.
modalities: [rgb, nir]
outputs: [pulse_wave, breath_wave]
departures:
  - >-
    The facial-action head is left out, as in the PhysDrive paper, and the pulse head learns from
    the contact sensor, not from POS.
  - >-
    A batch is three clips of 180 frames. The reference's has as many frames, as 180 unrelated
    groups of three.
  - >-
    The 144-pixel frames are enlarged from the stored 128-pixel crops.
model:
  code: vitalflow.methods.video.bigsmall.BigSmall
  width: 32
  hidden: 128
  dropout: 0.5
input:
  code: vitalflow.methods.inputs.video.BigSmallClips
  frames: 180
  size_px: 144
  crop_share: 1.0
objective:
  code: vitalflow.training.objectives.waves.MeanSquaredError
  waves: [pulse_wave, breath_wave]
training:
  labels: [pulse_wave, breath_wave]
  label_form: diff
  optimiser: adamw
  learning_rate: 1.0e-3
  schedule: constant
  batch_size: 3
  epochs: 5
prediction: {standardise: false}
reduced:
  model: {width: 8, hidden: 32, dropout: 0.0}
  input: {frames: 30, size_px: 32, crop_share: 0.6}
  training: {steps: 300, batch_size: 4, learning_rate: 3.0e-3}
