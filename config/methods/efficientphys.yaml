title: EfficientPhys
citation: >-
  Liu, Hill, Jiang, Patel and McDuff. EfficientPhys: enabling simple, fast and accurate camera-based
  cardiac measurement. WACV 2023.
modalities: [rgb, nir]
outputs: [pulse_wave]
departures:
  - >-
    A clip's last difference is taken with the recording's next frame. rPPG-Toolbox takes it with
    whichever clip follows in the batch.
model:
  code: vitalflow.methods.video.efficientphys.EfficientPhys
  width: 32
  hidden: 128
  dropout: 0.25
  head_dropout: 0.5
  segment_frames: 10
input:
  code: vitalflow.methods.inputs.video.VideoClipsWithNextFrame
  frames: 180
  size_px: 72
  normalisation: standardised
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
