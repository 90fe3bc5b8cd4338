title: RhythmFormer
citation: >-
  Zou, Guo, Chen, Zhuo, Huang and Ma. RhythmFormer: extracting patterned rPPG signals based on
  periodic sparse attention. Pattern Recognition 2025.
modalities: [rgb, nir]
outputs: [pulse_wave]
departures:
  - >-
    The target rate is the label's Welch peak among the loss's classes, 45-149 bpm. rPPG-Toolbox
    reads it in steps of 7 bpm, and fails when it has no class.
  - >-
    The loss's heart-rate distribution term is left out, as it has no gradient in the reference.
  - >-
    The 74,880 parameters that the reference holds but never uses are left out.
model:
  code: vitalflow.methods.video.rhythmformer.RhythmFormer
  width: 64
  stages: 3
  depth: 2
  heads: 4
  theta: 0.2
  routes: 40
input:
  code: vitalflow.methods.inputs.video.VideoClips
  frames: 160
  size_px: 128
  normalisation: standardised
  crop_share: 1.0
objective:
  code: vitalflow.training.objectives.spectral.RhythmFormerLoss
training:
  labels: [pulse_wave]
  label_form: standardised
  optimiser: adamw
  learning_rate: 9.0e-3
  schedule: one_cycle
  batch_size: 4
  epochs: 30
  select: validation_loss
prediction: {standardise: true}
reduced:
  # With no skip around a stage, three of them pass the pulse on too late for a short run.
  model: {width: 16, stages: 1, depth: 1, heads: 2, routes: 8}
  # The middle of the face: a short run does not get past the motion at its edges.
  input: {frames: 64, size_px: 16, crop_share: 0.3}
  training: {steps: 250, stride_frames: 16}
