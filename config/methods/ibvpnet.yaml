title: iBVPNet
citation: >-
  Joshi and Cho. iBVP dataset: RGB-thermal rPPG dataset with high resolution signal quality labels.
  Electronics 2024.
modalities: [rgb, nir]
outputs: [pulse_wave]
departures:
  - >-
    The loss correlates each clip with its label over time. The reference correlates across the
    batch at each instant, which the variant batch-pearson keeps.
  - >-
    A clip's last difference is taken with the recording's next frame. The reference repeats the
    last frame, which makes that difference zero.
model:
  code: vitalflow.methods.video.ibvpnet.IbvpNet
  width: 64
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
  epochs: 30
  select: validation_loss
prediction: {standardise: false}
variants:
  batch-pearson:
    objective: {code: vitalflow.training.objectives.waves.NegativePearsonAcrossBatch}
reduced:
  model: {width: 16, padded: true}
  # The middle of the face: a short run does not get past the motion at its edges.
  input: {frames: 64, size_px: 16, crop_share: 0.3}
  training: {steps: 120, stride_frames: 16, learning_rate: 9.0e-3}
