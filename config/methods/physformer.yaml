title: PhysFormer
citation: >-
  Yu, Shen, Shi, Zhao, Torr and Zhao. PhysFormer: facial video-based physiological measurement with
  temporal difference transformer. CVPR 2022.
modalities: [rgb, nir]
outputs: [pulse_wave]
departures:
  - >-
    The target rate is sought among the loss's classes, 40-179 bpm. rPPG-Toolbox searches more
    widely, and fails when the peak has no class.
  - >-
    The label's spectrum is corrected for differencing before its peak is taken. Uncorrected, the
    peak is often the second harmonic.
model:
  code: vitalflow.methods.video.physformer.PhysFormer
  width: 96
  depth: 4
  heads: 4
  theta: 0.7
  dropout: 0.1
  start_as_identity: false
input:
  code: vitalflow.methods.inputs.video.VideoClips
  frames: 160
  size_px: 128
  normalisation: diff
  crop_share: 1.0
objective:
  code: vitalflow.training.objectives.spectral.PhysFormerLoss
  undo_diff: true
  # The reference reweights the terms after 11 epochs, which a run of 10 never reaches.
  late_share: 0.0
training:
  labels: [pulse_wave]
  label_form: diff
  optimiser: adam
  learning_rate: 1.0e-4
  schedule: halving
  batch_size: 4
  epochs: 10
  schedule_period: 50
  weight_decay: 5.0e-5
  select: validation_hr_rmse
prediction: {standardise: false}
reduced:
  model: {width: 16, depth: 1, heads: 2, dropout: 0.0, start_as_identity: true}
  # The middle of the face: a short run does not get past the motion at its edges.
  input: {frames: 64, size_px: 32, crop_share: 0.3}
  training: {steps: 300, stride_frames: 16, learning_rate: 1.0e-3}
