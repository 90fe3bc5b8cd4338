title: Table 7. Trained on PhysDrive at noon with a still driver, tested elsewhere
source: PhysDrive, Table 7
train_set: physdrive-noon-stationary
rows:
  - {method: physnet, test_set: mmpd, published: {hr: [12.52, 16.38, 0.14]}}
  - {method: sinc, test_set: mmpd, published: {hr: [13.11, 16.63, 0.09]}}
  - {method: rhythmformer, test_set: mmpd, published: {hr: [12.33, 15.43, 0.15]}}
  - {method: factorizephys, test_set: mmpd, published: {hr: [12.15, 15.81, 0.17]}}
  - {method: physnet, test_set: pure, published: {hr: [11.99, 15.2, 0.44]}}
  - {method: sinc, test_set: pure, published: {hr: [12.39, 17.12, 0.42]}}
  - {method: rhythmformer, test_set: pure, published: {hr: [10.35, 15.07, 0.46]}}
  - {method: factorizephys, test_set: pure, published: {hr: [9.54, 14.26, 0.51]}}
  - {method: physnet, test_set: ubfc, published: {hr: [8.17, 11.68, 0.59]}}
  - {method: sinc, test_set: ubfc, published: {hr: [10.07, 12.28, 0.52]}}
  - {method: rhythmformer, test_set: ubfc, published: {hr: [6.16, 9.4, 0.73]}}
  - {method: factorizephys, test_set: ubfc, published: {hr: [5.53, 8.44, 0.82]}}
