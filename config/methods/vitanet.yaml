title: VitaNet
citation: >-
  Khan, Rigazio and Shahzad. Contactless monitoring of PPG using radar. Proceedings of the ACM on
  Interactive, Mobile, Wearable and Ubiquitous Technologies, 2022.
modalities: [mmwave]
outputs: [ecg_wave, breath_wave, hr_bpm, rr_bpm]
departures:
  - This is the adaptation that PhysDrive runs, not the original network.
  - The range attention normalises both bands together in training, as it does at test time.
model:
  code: vitalflow.methods.radar.vitanet.VitaNet
  width: 64
  mixer_width: 32
  rate_scale_bpm: 1.0
  taps: 5
  phase_steps: false
  dropout: 0.2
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
  phase_steps:
    departures:
      - Unlike PhysDrive's adaptation, it reads the phase's change between frames, through filters
        long enough to part breathing from the heartbeat.
    model: {taps: 65, phase_steps: true}
    reduced: {training: {steps: 500}}
reduced:
  model: {width: 8, mixer_width: 4, dropout: 0.0, rate_scale_bpm: 20.0}
  input: {angles: 1, second_view: false}
  training: {steps: 120, batch_size: 16, learning_rate: 1.0e-2, schedule: one_cycle, start_from: null}
