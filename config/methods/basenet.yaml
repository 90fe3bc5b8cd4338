title: BaseNet
citation: >-
  The baseline of Wang, Lu, Wang et al. PhysMLE: generalizable and priors-inclusive multi-task remote
  physiological measurement. IEEE Transactions on Pattern Analysis and Machine Intelligence, 2025.
modalities: [rgb, nir]
# The default loss, like PhysDrive's, leaves the breathing wave untrained.
outputs: [pulse_wave, hr_bpm, rr_bpm]
departures:
  - Maps stay in float32 where the reference rounds them to 8 bits, and both views are scaled alike.
model: {code: vitalflow.methods.stmap.basenet.BaseNet, width: 64, blocks: 2}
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
  start_from: imagenet
variants:
  nest_5x5: {stmap: nest_5x5}
  breath_wave:
    outputs: [pulse_wave, breath_wave, hr_bpm, rr_bpm]
    training: {labels: [hr_bpm, rr_bpm, pulse_wave, breath_wave]}
reduced:
  model: {width: 8, blocks: 1}
  input: {rows: 4, second_view: false}
  training: {steps: 300, batch_size: 16, learning_rate: 1.0e-2, schedule: one_cycle, start_from: null}
