title: RhythmNet
citation: >-
  Niu, Shan, Han et al. RhythmNet: end-to-end heart rate estimation from face via
  spatial-temporal representation. IEEE Transactions on Image Processing, 2019.
modalities: [rgb, nir]
outputs: [hr_bpm, rr_bpm]
departures:
  - The default is the network that PhysDrive runs, which has no GRU and trains from scratch.
  - Batch normalisation sees the whole batch, where PhysDrive passes one map at a time.
  - Maps stay in float32 where the reference rounds them to 8 bits, and both views are scaled alike.
model: {code: vitalflow.methods.stmap.rhythmnet.RhythmNet, width: 64, blocks: 2, features: 1000}
stmap: physdrive_4x4
input:
  code: vitalflow.methods.inputs.stmap.StmapInput
  frames: 256
  rows: 64
  second_view: true
objective: {code: vitalflow.training.objectives.stmap.MultiTaskLoss}
training:
  labels: [hr_bpm, rr_bpm]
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
  gru:
    outputs: [hr_bpm]
    reconstructed: true
    departures:
      - The map is NEST's 5×5 one in RGB, not YUV, and no run of frames is blanked in training.
      - The six windows of a clip share one label, and the clip's rate is the mean of theirs.
      - The smoothness term weighs 1, not 100. With rates in bpm, 100 makes a spread of 0.1 bpm cost
        as much as an error of 10, and a short run on simulated drivers learns only a constant.
    model: {code: vitalflow.methods.stmap.rhythmnet.RhythmNetGru, windows: 6, hop_frames: 15}
    stmap: nest_5x5
    # Six windows of 300 frames.
    input: {frames: 375, rows: 25, second_view: false}
    objective:
      code: vitalflow.training.objectives.stmap.SmoothSequenceLoss
      smoothness_weight: 1.0
    training:
      labels: [hr_bpm]
      learning_rate: 1.0e-3
      batch_size: 16
      steps: null
      epochs: 50
      stride_frames: 90
reduced:
  model: {width: 8, blocks: 1, features: 32}
  input: {rows: 4, second_view: false}
  training: {steps: 250, batch_size: 16, learning_rate: 5.0e-3, schedule: one_cycle, start_from: null}
