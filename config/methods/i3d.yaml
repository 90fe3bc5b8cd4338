title: I3D
citation: >-
  Carreira and Zisserman. Quo vadis, action recognition? A new model and the Kinetics dataset.
  CVPR 2017.
modalities: [rgb, nir]
outputs: [hr_bpm]
reconstructed: true
departures:
  - How it was trained for heart rate is unpublished. The input, loss and schedule are our choice.
  - It starts at random, not from Kinetics, and sees the differences between face crops.
  - Padding is the same on both sides, where TensorFlow puts an odd pixel at the end.
model: {code: vitalflow.methods.video.i3d.I3d, width: 64, dropout: 0.5}
input:
  code: vitalflow.methods.inputs.video.VideoClips
  frames: 256
  size_px: 128
  normalisation: diff
  crop_share: 1.0
objective: {code: vitalflow.training.objectives.baseline.BaselineLoss}
training:
  labels: [hr_bpm]
  optimiser: adam
  learning_rate: 1.0e-4
  schedule: constant
  batch_size: 16
  steps: 20000
  stride_frames: 10
  sampler: equal_sources
  select: last
reduced:
  model: {width: 8, dropout: 0.0}
  # The middle of the face: a short run does not get past the motion at its edges.
  input: {frames: 64, size_px: 4, crop_share: 0.3}
  training: {steps: 130, batch_size: 12, learning_rate: 1.0e-2, schedule: one_cycle}
