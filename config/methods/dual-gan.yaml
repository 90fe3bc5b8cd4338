title: Dual-GAN (re-designed)
citation: >-
  Lu, Han and Zhou. Dual-GAN: joint BVP and noise modeling for remote physiological measurement.
  CVPR 2021.
modalities: [rgb, nir]
outputs: [pulse_wave, hr_bpm]
reconstructed: true
departures:
  - Every layer size, loss weight and schedule is our choice. The estimator is the baseline network
    behind a block that aligns and weighs the rows.
  - The estimator's supervised and adversarial gradients are added into one update.
  - Generated maps are scaled as real ones are, and the discriminator sees standardised waves.
  - A clip without a wave label trains only the estimator, on its heart rate.
model: {code: vitalflow.methods.stmap.dual_gan.Estimator, width: 64, blocks: 2}
stmap: nest_5x5
input:
  code: vitalflow.methods.inputs.stmap.StmapInput
  frames: 256
  rows: 64
  second_view: true
objective:
  code: vitalflow.training.objectives.dual_gan.DualGanLoss
  width: 32
  learning_rate: 1.0e-4
training:
  labels: [hr_bpm, pulse_wave]
  label_form: minmax
  optimiser: adam
  learning_rate: 1.0e-4
  schedule: constant
  batch_size: 128
  steps: 20000
  stride_frames: 10
  sampler: equal_sources
  select: last
  start_from: imagenet
prediction: {standardise: true}
reduced:
  model: {width: 8, blocks: 1}
  input: {rows: 4, second_view: false}
  objective: {width: 4, learning_rate: 1.0e-3}
  training: {steps: 180, batch_size: 12, learning_rate: 1.0e-2, schedule: one_cycle, start_from: null}
