title: LDS
citation: >-
  Yang, Zha, Chen, Wang and Katabi. Delving into deep imbalanced regression. ICML 2021.
modalities: [rgb, nir]
outputs: [pulse_wave, hr_bpm]
departures:
  - Maps stay in float32 where the reference rounds them to 8 bits.
  - As in rPPG-HiBa's comparison, the weights invert the counts themselves and not their square roots.
model: {code: vitalflow.methods.stmap.baseline.Baseline, width: 64, blocks: 2}
stmap: nest_5x5
input:
  code: vitalflow.methods.inputs.stmap.StmapInput
  frames: 256
  rows: 64
  second_view: true
objective:
  code: vitalflow.training.objectives.lds.LdsLoss
  square_root: false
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
variants:
  square-root: {objective: {square_root: true}}
reduced:
  model: {width: 8, blocks: 1}
  input: {rows: 4}
  training: {steps: 250, batch_size: 12, learning_rate: 1.0e-2, schedule: one_cycle, start_from: null}
