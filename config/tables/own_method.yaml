title: Our own method, Chorus, against classical and trained baselines
tasks: [hr, rr]
metrics: [mae, rmse, pearson, mae_gain]
notes:
  - Chorus (tracked) sees the whole recording. The other Chorus rows see only the scored window.
rows:
  - {method: green}
  - {method: chrom}
  - {method: pos}
  - {method: arm-rr}
  - {method: physnet, train_set: physdrive-tolerant}
  - {method: contrast-phys, variant: supervised, train_set: physdrive-tolerant}
  - {method: basenet}
  - {method: chorus}
  - {method: chorus-net}
  - {method: chorus, variant: tracked}
  - {method: green, modality: nir}
  - {method: arm-rr, modality: nir}
  - {method: physnet, modality: nir, train_set: physdrive-tolerant}
  - {method: contrast-phys, modality: nir, variant: supervised, train_set: physdrive-tolerant}
  - {method: chorus, modality: nir}
  - {method: chorus-net, modality: nir}
  - {method: chorus, modality: nir, variant: tracked}
  - {method: radar-phase, modality: mmwave}
  - {method: mmformer, modality: mmwave, train_set: physdrive-tolerant}
  - {method: mmformer, modality: mmwave, train_set: physdrive-tolerant, readout: wave}
  - {method: iq-mved, modality: mmwave}
  - {method: iq-mved, modality: mmwave, readout: wave}
  - {method: chorus, modality: mmwave}
  - {method: chorus-net, modality: mmwave}
  - {method: chorus, modality: mmwave, variant: tracked}
