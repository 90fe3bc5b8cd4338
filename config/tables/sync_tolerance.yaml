title: A waveform loss that tolerates one second of clock error, against the plain loss
tasks: [hr, rr]
metrics: [mae, rmse, pearson, wave_correlation, mae_gain]
rows:
  - {method: physnet, arm: plain}
  - {method: physnet, train_set: physdrive-tolerant, arm: tolerant, against: plain}
  - {method: contrast-phys, variant: supervised, arm: plain}
  - method: contrast-phys
    variant: supervised
    train_set: physdrive-tolerant
    arm: tolerant
    against: plain
  - {method: physnet, modality: nir, arm: plain}
  - {method: physnet, modality: nir, train_set: physdrive-tolerant, arm: tolerant, against: plain}
  - {method: mmformer, modality: mmwave, arm: plain}
  - method: mmformer
    modality: mmwave
    train_set: physdrive-tolerant
    arm: tolerant
    against: plain
  - {method: mmformer, modality: mmwave, readout: wave, arm: plain}
  - method: mmformer
    modality: mmwave
    readout: wave
    train_set: physdrive-tolerant
    arm: tolerant
    against: plain
