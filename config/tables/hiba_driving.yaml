title: rPPG-HiBa's losses within PhysDrive, by how common the heart rate is
group_by: [frequency]
metrics: [mae, mae_gain]
notes: ['Head, medium and tail are thirds of the test windows, by how many share their rate.']
rows:
  - {method: baseline, arm: neither loss}
  - {method: hiba, variant: adl-only, against: neither loss}
  - {method: hiba, variant: ccr-only, against: neither loss}
  - {method: hiba, against: neither loss}
  - {method: mmformer, modality: mmwave, arm: neither loss}
  - method: mmformer
    modality: mmwave
    train_set: physdrive-hiba
    arm: both losses
    against: neither loss
