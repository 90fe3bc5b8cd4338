title: PhysNet
citation: >-
  Yu, Li and Zhao. Remote photoplethysmograph signal measurement from facial videos using
  spatio-temporal networks. BMVC 2019.
modalities: [rgb, nir]
outputs: [pulse_wave]
model: {code: vitalflow.methods.video.physnet.PhysNet, width: 64}
input:
  code: vitalflow.methods.inputs.video.VideoClips
  frames: 128
  size_px: 72
  normalisation: diff
  crop_share: 1.0
objective: {code: vitalflow.training.objectives.waves.NegativePearson}
training:
  labels: [pulse_wave]
  label_form: diff
  optimiser: adam
  learning_rate: 9.0e-3
  schedule: one_cycle
  batch_size: 4
  epochs: 30
prediction: {standardise: false}
reduced:
  model: {width: 16}
  input: {frames: 64, size_px: 16, crop_share: 0.6}
  training: {steps: 100, stride_frames: 16}
