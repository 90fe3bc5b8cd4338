title: rPPG-HiBa
citation: >-
  Wang et al. rPPG-HiBa: hierarchical balanced framework for remote physiological measurement.
  ACM Multimedia 2024.
modalities: [rgb, nir]
outputs: [pulse_wave, hr_bpm]
reconstructed: true
departures:
  - Maps stay in float32 where the reference rounds them to 8 bits.
  - The paper's "cos" is read as the distance 1 − cosine, and class weights grow with a bank's spread.
  - The centre loss is a mean over the batch without the half, as in the authors' code.
  - Continuity compares unit-length projections of the embedding, by heart rates rounded to 40-160 bpm.
  - A class has no centre, and the largest weight, until its bank has filled.
model: {code: vitalflow.methods.stmap.baseline.Baseline, width: 64, blocks: 2}
stmap: nest_5x5
input:
  code: vitalflow.methods.inputs.stmap.StmapInput
  frames: 256
  rows: 64
  second_view: true
objective:
  code: vitalflow.training.objectives.hiba.HibaLoss
  adl_weight: 0.01
  ccr_weight: 0.1
  bank_size: 64
  centre_step: 0.7
  temperature: 0.07
  reweight: true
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
  adl-only: {objective: {ccr_weight: 0.0}}
  ccr-only: {objective: {adl_weight: 0.0}}
  # Continuity without the class weights: equation 8 in place of 12.
  unweighted: {objective: {reweight: false}}
  # Trains as the baseline does, and records the banks' compactness.
  watch-only: {objective: {adl_weight: 0.0, ccr_weight: 0.0}}
  # The paper names these bank sizes. They hold at the reduced size too.
  bank-16: {objective: {bank_size: 16}, reduced: {objective: {bank_size: 16}}}
  bank-32: {objective: {bank_size: 32}, reduced: {objective: {bank_size: 32}}}
  # The paper's main text gives no other values of α and τ, so these are our choice.
  alpha-0.1: {objective: {centre_step: 0.1}}
  alpha-0.3: {objective: {centre_step: 0.3}}
  alpha-0.5: {objective: {centre_step: 0.5}}
  alpha-0.9: {objective: {centre_step: 0.9}}
  tau-0.01: {objective: {temperature: 0.01}}
  tau-0.03: {objective: {temperature: 0.03}}
  tau-0.2: {objective: {temperature: 0.2}}
  tau-0.5: {objective: {temperature: 0.5}}
reduced:
  model: {width: 8, blocks: 1}
  input: {rows: 4}
  objective: {bank_size: 8}
  training: {steps: 250, batch_size: 12, learning_rate: 1.0e-2, schedule: one_cycle, start_from: null}
