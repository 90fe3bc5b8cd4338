title: DeepPhys
citation: >-
  Chen and McDuff. DeepPhys: video-based physiological measurement using convolutional attention
  networks. ECCV 2018.
modalities: [rgb, nir]
outputs: [pulse_wave]
model:
  code: vitalflow.methods.video.deepphys.DeepPhys
  width: 32
  hidden: 128
  dropout: 0.25
  head_dropout: 0.5
input:
  code: vitalflow.methods.inputs.video.VideoClips
  frames: 180
  size_px: 72
  normalisation: diff+standardised
  crop_share: 1.0
objective:
  code: vitalflow.training.objectives.waves.MeanSquaredError
training:
  labels: [pulse_wave]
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
