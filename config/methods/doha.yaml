title: DOHA
citation: >-
  Sun, Zhang, Lu et al. Resolve domain conflicts for generalizable remote physiological
  measurement. ACM Multimedia 2023.
modalities: [rgb, nir]
outputs: [pulse_wave, hr_bpm]
reconstructed: true
departures:
  - The released network reads video. This one is the STMap baseline with an eight-channel decoder,
    and keeps the baseline's rate head.
  - Gradients are reconciled between datasets, not between single clips, so with one training
    dataset there is nothing to reconcile.
  - A clip without a wave label is given the self-similarity of a steady pulse at its heart rate.
  - The wave is the self-similarity applied to the map's green trace, which settles its delay. The
    reference reads only a rate, from the means of the diagonals.
  - The learning rate warms up before its cosine decay. The batch and the steps are our choice.
model: {code: vitalflow.methods.stmap.doha.Doha, width: 64, blocks: 2}
stmap: nest_5x5
input:
  code: vitalflow.methods.inputs.stmap.StmapInput
  frames: 256
  rows: 64
  second_view: true
objective: {code: vitalflow.training.objectives.doha.HarmonyLoss}
training:
  labels: [hr_bpm, pulse_wave]
  label_form: minmax
  optimiser: adam
  learning_rate: 5.0e-4
  schedule: one_cycle
  batch_size: 256
  steps: 20000
  stride_frames: 10
  sampler: equal_sources
  select: last
  start_from: imagenet
prediction: {standardise: true}
reduced:
  model: {width: 8, blocks: 1}
  input: {rows: 4, second_view: false}
  training: {steps: 130, batch_size: 12, learning_rate: 1.0e-2, start_from: null}
