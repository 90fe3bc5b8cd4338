title: SiNC
citation: >-
  Speth, Vance, Flynn and Czajka. Non-contrastive unsupervised learning of physiological signals
  from video. CVPR 2023.
modalities: [rgb, nir]
outputs: [pulse_wave]
departures:
  - >-
    The crop is the middle of the stored one, resized by area. The reference's has about the same
    size, but sits higher on the face and is resized bicubically.
  - >-
    A flat prediction is scored as white noise would be, not replaced by random numbers.
model:
  code: vitalflow.methods.video.sinc.Sinc
  width: 64
  dropout: 0.5
input:
  code: vitalflow.methods.inputs.video_sinc.SincClips
  frames: 120
  size_px: 64
  crop_share: 0.9
  speed_change: 0.4
  brightness_sd: 10.0
  noise_sd: 2.0
  least_zoom_share: 0.5
objective:
  code: vitalflow.training.objectives.sinc.SincLoss
training:
  labels: []
  optimiser: adamw
  learning_rate: 1.0e-4
  schedule: constant
  batch_size: 20
  epochs: 200
  weight_decay: 0.01
  stride_frames: 60
  select: validation_loss
prediction: {hop_frames: 60, standardise: true}
reduced:
  model: {width: 8, dropout: 0.0}
  # The middle of the face: a short run does not get past the motion at its edges.
  input: {size_px: 16, crop_share: 0.3, noise_sd: 0.5}
  training: {steps: 100, batch_size: 4, learning_rate: 3.0e-3}
