title: Table 6. Trained on SCAMPS, tested on PhysDrive by vehicle
source: PhysDrive, Table 6
train_set: scamps
group_by: [vehicle]
metrics: [mae, pearson]
published_metrics: [mae, pearson]
rows:
  - method: deepphys
    published:
      hr vehicle=a0: [18.15, -0.02]
      hr vehicle=b: [19.96, 0.02]
      hr vehicle=c: [22.27, 0.0]
      hr: [21.29, 0.0]
  - method: physnet
    published:
      hr vehicle=a0: [13.69, 0.03]
      hr vehicle=b: [17.1, -0.02]
      hr vehicle=c: [15.13, 0.06]
      hr: [16.32, 0.04]
  - method: physformer
    published:
      hr vehicle=a0: [14.92, 0.08]
      hr vehicle=b: [16.44, -0.03]
      hr vehicle=c: [15.38, 0.05]
      hr: [15.77, 0.02]
  - method: efficientphys
    published:
      hr vehicle=a0: [19.52, 0.02]
      hr vehicle=b: [19.13, -0.03]
      hr vehicle=c: [20.48, -0.01]
      hr: [19.72, 0.0]
  - method: factorizephys
    published:
      hr vehicle=a0: [16.41, 0.07]
      hr vehicle=b: [16.72, 0.07]
      hr vehicle=c: [17.15, 0.06]
      hr: [16.7, 0.07]
