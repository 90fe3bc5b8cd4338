title: BVPNet
citation: >-
  Das, Lu, Han et al. BVPNet: video-to-BVP signal prediction for remote heart
  rate estimation. IEEE FG 2021.
modalities: [rgb, nir]
outputs: [pulse_wave, hr_bpm, rr_bpm]
departures:
  - The mean of the output map's rows is trained as the pulse wave; PhysDrive's code returns random
    numbers there, so that only its rate heads learn.
  - Maps stay in float32 where the reference rounds them to 8 bits, and both views are scaled alike.
model: {code: vitalflow.methods.stmap.bvpnet.BVPNet, width: 48, levels: 3}
stmap: physdrive_4x4
input:
  code: vitalflow.methods.inputs.stmap.StmapInput
  frames: 256
  rows: 64
  second_view: true
objective: {code: vitalflow.training.objectives.stmap.MultiTaskLoss}
training:
  labels: [hr_bpm, rr_bpm, pulse_wave]
  label_form: minmax
  optimiser: adam
  learning_rate: 1.0e-4
  schedule: constant
  batch_size: 100
  steps: 20000
  stride_frames: 10
  select: validation_hr_rmse
  start_from: null
variants:
  nest_5x5: {stmap: nest_5x5}
reduced:
  model: {width: 8, levels: 2}
  input: {rows: 4, second_view: false}
  training: {steps: 300, batch_size: 16, learning_rate: 1.0e-2, schedule: one_cycle, start_from: null}
