title: BMSE
citation: >-
  Ren, Zhang, Yu and Liu. Balanced MSE for imbalanced visual regression. CVPR 2022.
modalities: [rgb, nir]
outputs: [pulse_wave, hr_bpm]
departures:
  - Maps stay in float32 where the reference rounds them to 8 bits.
  - The learnt noise starts at 8 bpm, where the reference starts at 1 in the units of its labels.
model: {code: vitalflow.methods.stmap.baseline.Baseline, width: 64, blocks: 2}
stmap: nest_5x5
input:
  code: vitalflow.methods.inputs.stmap.StmapInput
  frames: 256
  rows: 64
  second_view: true
objective:
  code: vitalflow.training.objectives.bmse.BmseLoss
  noise_bpm: 8.0
  hr_weight: 1.0
  wave_weight: 1.0
training:
  labels: [hr_bpm, pulse_wave]
  label_form: minmax
  optimiser: adam
  learning_rate: 1.0e-3
  schedule: constant
  batch_size: 2048
  steps: 20000
  stride_frames: 10
  sampler: equal_sources
  select: last
  start_from: imagenet
reduced:
  model: {width: 8, blocks: 1}
  input: {rows: 4}
  # A short run can move the noise by about 1 bpm, so it must start near where it would settle.
  objective: {noise_bpm: 2.0}
  training: {steps: 250, batch_size: 12, learning_rate: 1.0e-2, schedule: one_cycle, start_from: null}
