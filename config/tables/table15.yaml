title: Table 15. Trained and scored on the ECG's heart rate, within PhysDrive
source: PhysDrive, Table 15
train_set: physdrive-ecg
reference: ecg
published_metrics: [mae, rmse, sd, pearson]
notes: ['The training wave is one cosine per R-R interval, or the ECG itself where it is too coarse
    for beats to be found.']
rows:
  - {method: physnet, published: {hr: [15.87, 19.32, 16.09, 0.08]}}
  - {method: factorizephys, published: {hr: [11.76, 14.27, 14.18, 0.14]}}
