title: Table 16. Trained on iBVP or PURE, scored against PhysDrive's ECG
source: PhysDrive, Table 16
reference: ecg
published_metrics: [mae, rmse, sd, pearson]
rows:
  - {method: physnet, train_set: ibvp, published: {hr: [19.32, 23.09, 16.24, 0.0]}}
  - {method: factorizephys, train_set: ibvp, published: {hr: [20.6, 24.15, 14.36, 0.02]}}
  - {method: physnet, train_set: pure, published: {hr: [19.32, 23.25, 16.28, -0.02]}}
  - {method: factorizephys, train_set: pure, published: {hr: [20.92, 24.44, 14.67, 0.01]}}
