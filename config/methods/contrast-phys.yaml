title: Contrast-Phys+
citation: >-
  Sun and Li. Contrast-Phys+: unsupervised and weakly-supervised video-based remote physiological
  measurement via spatiotemporal contrast. TPAMI 2024.
modalities: [rgb, nir]
outputs: [pulse_wave]
departures:
  - >-
    It sees no labels, as in the PhysDrive paper. The reference labels half of the recordings by
    default.
  - >-
    The crop is the stored one, of 1.5 times the face. The reference's is 1.8 times its height.
  - >-
    It predicts on overlapping 10 s clips, the length that it trains on. The reference uses abutting
    clips of 30 s.
model:
  code: vitalflow.methods.video.contrast_phys.ContrastPhys
  width: 64
input:
  code: vitalflow.methods.inputs.video.VideoClips
  frames: 300
  size_px: 128
  normalisation: raw
  crop_share: 1.0
objective:
  code: vitalflow.training.objectives.contrast.ContrastLoss
training:
  labels: []
  optimiser: adamw
  learning_rate: 1.0e-5
  schedule: constant
  batch_size: 2
  epochs: 30
  weight_decay: 0.01
  sampler: one_per_recording
prediction: {hop_frames: 150, standardise: true}
variants:
  supervised:
    departures:
      - The same network, trained on the contact pulse by negative Pearson. It is the second stage
        of `two_stage`, and not the paper's weak supervision.
    objective: {code: vitalflow.training.objectives.waves.NegativePearson}
    training: {labels: [pulse_wave], learning_rate: 1.0e-4}
    reduced: {training: {steps: 200, learning_rate: 3.0e-3}}
reduced:
  model: {width: 8}
  input: {size_px: 16, crop_share: 0.6}
  training: {steps: 100, learning_rate: 1.0e-3}
