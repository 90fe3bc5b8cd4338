title: IQ-MVED
citation: >-
  Zheng, Chen, Zhang et al. MoRe-Fi: motion-robust and fine-grained respiration monitoring
  via deep-learning UWB radar. ACM SenSys 2021.
modalities: [mmwave]
outputs: [ecg_wave, breath_wave, hr_bpm, rr_bpm]
departures:
  - This is the adaptation that PhysDrive runs, not the original network.
  - The encoder normalises the real and imaginary parts together in training, as it does at test
    time.
model:
  code: vitalflow.methods.radar.iq_mved.IqMved
  width: 16
  levels: 6
  mixer_width: 32
  rate_scale_bpm: 1.0
input:
  code: vitalflow.methods.inputs.radar.RadarInput
  frames: 200
  angles: 16
  radar_rate_hz: 20.0
  second_view: true
objective: {code: vitalflow.training.objectives.radar.WavesAndRatesLoss}
training:
  labels: [hr_bpm, rr_bpm, ecg_wave, breath_wave]
  label_form: minmax
  optimiser: adamw
  learning_rate: 1.0e-4
  weight_decay: 0.01
  schedule: warmup
  schedule_period: 1000
  batch_size: 100
  steps: 20000
  stride_frames: 10
  select: validation_hr_rmse
  start_from: null
variants:
  # The loss that PhysDrive's code defines, but does not train with.
  variational:
    objective: {code: vitalflow.training.objectives.radar.VariationalLoss}
reduced:
  model: {width: 4, levels: 3, mixer_width: 4, rate_scale_bpm: 20.0}
  input: {angles: 3, second_view: false}
  training: {steps: 600, batch_size: 16, learning_rate: 1.0e-2, schedule: one_cycle, start_from: null}
