title: 'Learning check: does each network beat the constant on held-out drivers?'
every: trained
metrics: [mae, pearson, mae_gain]
rows:
  - {method: rhythmnet, variant: gru}
