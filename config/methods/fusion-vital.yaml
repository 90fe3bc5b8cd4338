title: Fusion-Vital
citation: >-
  Choi, Kang and Kim. Fusion-Vital: video-RF fusion transformer for advanced remote physiological
  measurement. AAAI 2024.
modalities: [rgb+mmwave]
outputs: [pulse_wave, breath_wave]
reconstructed: true
departures:
  - No official code exists. The layers follow a third party's, but attend over time where that
    attends across the batch.
  - Crops are 36 pixels and clips 64 frames, not 128 and 128, which would take 309 million
    parameters.
  - The radar signal is the clip's strongest cell, in windows of 16 frames.
  - Video is scaled by the recording's statistics, not the clip's.
  - Both waves are trained, with the wave loss of PhysDrive's radar networks, not a squared error.
model:
  code: vitalflow.methods.fusion.fusion_vital.FusionVital
  width: 32
  token_width: 64
  frequencies: 256
  dropout: 0.25
  residual: false
input:
  code: vitalflow.methods.inputs.fusion.FusionInput
  frames: 64
  size_px: 36
  crop_share: 1.0
  radar_rate_hz: 20.0
objective: {code: vitalflow.training.objectives.radar.WavesAndRatesLoss}
training:
  labels: [pulse_wave, breath_wave]
  label_form: minmax
  optimiser: adamw
  learning_rate: 9.0e-3
  weight_decay: 0.0
  schedule: one_cycle
  batch_size: 4
  epochs: 200
  select: validation_loss
  start_from: null
# A clip is shorter than a breath, so clips overlap widely to join into one wave.
prediction: {hop_frames: 16}
variants:
  residual:
    model: {residual: true}
reduced:
  model: {width: 6, token_width: 16, frequencies: 16, dropout: 0.0}
  input: {size_px: 4, crop_share: 0.6}
  training: {steps: 250, batch_size: 8, stride_frames: 8, start_from: null}
