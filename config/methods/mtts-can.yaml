title: MTTS-CAN
citation: >-
  Liu, Fromm, Patel and McDuff. Multi-task temporal shift attention networks for on-device
  contactless vitals measurement. NeurIPS 2020.
modalities: [rgb, nir]
outputs: [pulse_wave, breath_wave]
departures:
  - >-
    It is rPPG-Toolbox's network, for which the toolbox has no recipe, trained as TS-CAN is. The
    original uses Adadelta, and averages the appearance frames over each segment.
model:
  code: vitalflow.methods.video.ts_can.MttsCan
  width: 32
  hidden: 128
  dropout: 0.25
  head_dropout: 0.5
  segment_frames: 10
input:
  code: vitalflow.methods.inputs.video.VideoClips
  frames: 180
  size_px: 72
  normalisation: diff+standardised
  crop_share: 1.0
objective:
  code: vitalflow.training.objectives.waves.MeanSquaredError
  waves: [pulse_wave, breath_wave]
training:
  labels: [pulse_wave, breath_wave]
  label_form: diff
  optimiser: adamw
  learning_rate: 9.0e-3
  schedule: one_cycle
  batch_size: 4
  epochs: 30
prediction: {standardise: false}
reduced:
  model: {width: 8, hidden: 32, dropout: 0.0, head_dropout: 0.0}
  input: {frames: 30, size_px: 16, crop_share: 0.6}
  training: {steps: 300}
