title: NEST
citation: >-
  Lu, Yu, Niu and Chen. Neuron structure modeling for generalizable remote physiological
  measurement. CVPR 2023.
modalities: [rgb, nir]
outputs: [pulse_wave, hr_bpm]
departures:
  - Maps stay in float32 where the reference rounds them to 8 bits.
  - A step has 400 clips however many datasets there are, where the reference takes 100 from each of four.
  - Each of a step's two passes mixes both views, where the reference takes one view in each.
model: {code: vitalflow.methods.stmap.baseline.Baseline, width: 64, blocks: 2}
stmap: nest_5x5
input:
  code: vitalflow.methods.inputs.stmap.StmapInput
  frames: 256
  rows: 64
  second_view: true
objective:
  code: vitalflow.training.objectives.nest.NestLoss
  alignment_weight: 0.1
  coverage_weight: 0.001
  diversity_weight: 0.01
training:
  labels: [hr_bpm, pulse_wave]
  label_form: minmax
  optimiser: adam
  learning_rate: 1.0e-3
  schedule: constant
  batch_size: 400
  steps: 20000
  stride_frames: 10
  sampler: equal_sources
  select: last
  start_from: imagenet
reduced:
  model: {width: 8, blocks: 1}
  input: {rows: 4}
  training: {steps: 250, batch_size: 12, learning_rate: 1.0e-2, schedule: one_cycle, start_from: null}
