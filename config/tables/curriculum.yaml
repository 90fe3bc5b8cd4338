title: Easy conditions first, against all conditions at once
train_set: physdrive-tolerant
group_by: [light, motion]
metrics: [mae, mae_gain]
notes:
  - The curriculum spends a quarter of the steps at noon with a still driver, a quarter on all but
    night and bumpy roads, and half on everything. Both arms take as many steps, and tolerate the
    clock's error.
rows:
  - {method: physnet, arm: at once}
  - {method: physnet, train_set: physdrive-curriculum, arm: curriculum, against: at once}
  - {method: contrast-phys, variant: supervised, arm: at once}
  - method: contrast-phys
    variant: supervised
    train_set: physdrive-curriculum
    arm: curriculum
    against: at once
  - {method: mmformer, modality: mmwave, arm: at once}
  - method: mmformer
    modality: mmwave
    train_set: physdrive-curriculum
    arm: curriculum
    against: at once
