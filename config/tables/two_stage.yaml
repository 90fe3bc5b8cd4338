title: Pre-training without labels, then fine-tuning on a share of the drivers' labels
metrics: [mae, rmse, pearson, mae_gain]
notes:
  - Pre-training takes half of the steps and fine-tuning the other half, so each pair of arms takes
    as many. Both tolerate the clock's error. Pre-training alone is the first half by itself.
rows:
  - method: contrast-phys
    variant: supervised
    train_set: physdrive-unlabelled
    arm: pre-training alone
  - {method: contrast-phys, variant: supervised, train_set: physdrive-quarter, arm: 25 % labelled}
  - method: contrast-phys
    variant: supervised
    train_set: physdrive-quarter-pretrained
    arm: 25 % labelled and pre-trained
    against: 25 % labelled
  - {method: contrast-phys, variant: supervised, train_set: physdrive-labelled, arm: all labelled}
  - method: contrast-phys
    variant: supervised
    train_set: physdrive-labelled-pretrained
    arm: all labelled and pre-trained
    against: all labelled
  - {method: physnet, train_set: physdrive-quarter, arm: 25 % labelled}
  - method: physnet
    train_set: physdrive-quarter-pretrained
    arm: 25 % labelled and pre-trained
    against: 25 % labelled
