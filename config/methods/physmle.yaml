title: PhysMLE
citation: >-
  Wang, Lu, Wang et al. PhysMLE: generalizable and priors-inclusive multi-task remote physiological
  measurement. IEEE Transactions on Pattern Analysis and Machine Intelligence, 2025.
modalities: [rgb, nir]
outputs: [pulse_wave, hr_bpm, rr_bpm]
departures:
  - The experts' gates are in evaluation mode at test time, so a clip's rate is not random and does
    not depend on its batch.
  - The gates' query keeps running statistics of its own in the shortcuts that it shares.
  - The rank is PhysDrive's 8, and the original's extra regularisers, which never reach its
    gradients, are left out.
  - Maps stay in float32 where the reference rounds them to 8 bits, and both views are scaled alike.
model: {code: vitalflow.methods.stmap.physmle.PhysMLE, width: 64, blocks: 2, rank: 8, alpha: 16}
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
  rank_16:
    model: {rank: 16, alpha: 32}
reduced:
  model: {width: 8, blocks: 1, rank: 2, alpha: 4}
  input: {rows: 4, second_view: false}
  training: {steps: 150, batch_size: 16, learning_rate: 1.0e-2, schedule: one_cycle, start_from: null}
