title: DIAGNOSTIC, not a result. One method under the shortcuts of PhysDrive's released code
source: PhysDrive, Table 2
metrics: [mae, rmse, pearson, mae_gain]
notes:
  - Rows with a shortcut are diagnostics. They measure the protocol and not the method, and no other
    table can show them. Their gain is how much lower the error looks, on the same windows.
  - With windows split at random, training sees every driver, in clips that start every 10 frames.
    A fifth of the clips is held out, the scored ones among them, and the last step is kept.
  - With the default detector, both the training labels and the reference come from it.
  - The released code does not show how any published number was made.
rows:
  - {method: mmformer, modality: mmwave, arm: our protocol, published: {hr: [3.65, 5.09, 0.97]}}
  - method: mmformer
    modality: mmwave
    train_set: diagnostic-windows
    arm: windows split at random
    against: our protocol
  - method: mmformer
    modality: mmwave
    train_set: diagnostic-labels
    arm: default detector
    against: our protocol
  - method: mmformer
    modality: mmwave
    train_set: diagnostic-both
    arm: both shortcuts
    against: our protocol
