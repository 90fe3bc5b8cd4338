title: 'Learning check: does each network beat the constant on held-out drivers?'
every: trained
tasks: [hr, rr]
metrics: [mae, pearson, mae_gain]
rows:
  - {method: rhythmnet, variant: gru}
  - {method: iq-mved, modality: mmwave, readout: wave}
  - {method: mmformer, modality: mmwave, readout: wave}
  - {method: vitanet, modality: mmwave, readout: wave}
  - {method: vitanet, modality: mmwave, variant: phase_steps}
