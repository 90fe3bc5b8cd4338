title: ChorusNet
citation: Chorus with learned weights, described in docs/own-method.md. It is in neither paper.
modalities: [rgb, nir, mmwave]
outputs: [hr_bpm, rr_bpm]
model: {code: vitalflow.methods.chorus.network.ChorusNet, width: 16}
input: {code: vitalflow.methods.chorus.network.EvidenceClips, radar_rate_hz: 20.0}
objective: {code: vitalflow.training.objectives.evidence.EvidenceLoss}
training:
  labels: [hr_bpm, rr_bpm]
  optimiser: adamw
  learning_rate: 3.0e-3
  weight_decay: 0.1
  schedule: one_cycle
  batch_size: 32
  steps: 1000
reduced:
  training: {steps: 100, batch_size: 16}
