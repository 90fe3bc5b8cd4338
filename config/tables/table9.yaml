title: Table 9. Heart rate on PhysDrive, by training set
source: PhysDrive, Table 9
train_set: none
published_notes: ['The paper''s PhysDrive rows seem shifted against its Table 8: SiNC shows PhysNet''s
    6.29, PhysNet shows PhysFormer''s 7.85, and so on.']
rows:
  - {method: chrom, published: {hr: [12.23, 15.97, 0.11]}}
  - {method: pos, published: {hr: [12.42, 16.15, 0.1]}}
  - {method: ica, published: {hr: [13.31, 16.93, 0.06]}}
  - {method: sinc, train_set: pure, published: {hr: [11.46, 15.01, 0.11]}}
  - {method: physnet, train_set: pure, published: {hr: [13.52, 16.81, 0.05]}}
  - {method: rhythmformer, train_set: pure, published: {hr: [11.72, 15.13, 0.11]}}
  - {method: bvpnet, train_set: pure, published: {hr: [10.59, 14.11, 0.11]}}
  - {method: rhythmnet, train_set: pure, published: {hr: [9.3, 12.21, 0.14]}}
  - {method: deepphys, train_set: pure, published: {hr: [18.57, 21.67, 0.01]}}
  - {method: physformer, train_set: pure, published: {hr: [12.93, 16.16, 0.06]}}
  - {method: efficientphys, train_set: pure, published: {hr: [17.59, 20.71, 0.03]}}
  - {method: sinc, train_set: ubfc, published: {hr: [14.26, 18.0, 0.12]}}
  - {method: physnet, train_set: ubfc, published: {hr: [14.68, 17.98, 0.02]}}
  - {method: rhythmformer, train_set: ubfc, published: {hr: [12.53, 15.87, 0.08]}}
  - {method: bvpnet, train_set: ubfc, published: {hr: [10.46, 13.72, 0.12]}}
  - {method: rhythmnet, train_set: ubfc, published: {hr: [9.86, 13.2, 0.14]}}
  - {method: deepphys, train_set: ubfc, published: {hr: [18.74, 21.87, 0.02]}}
  - {method: physformer, train_set: ubfc, published: {hr: [14.34, 17.49, 0.03]}}
  - {method: efficientphys, train_set: ubfc, published: {hr: [17.42, 20.56, 0.0]}}
  - {method: sinc, train_set: physdrive, published: {hr: [6.29, 8.93, 0.61]}}
  - {method: physnet, train_set: physdrive, published: {hr: [7.85, 10.17, 0.41]}}
  - {method: rhythmformer, train_set: physdrive, published: {hr: [7.95, 10.7, 0.28]}}
  - {method: bvpnet, train_set: physdrive, published: {hr: [6.84, 9.01, 0.58]}}
  - {method: rhythmnet, train_set: physdrive, published: {hr: [7.21, 9.84, 0.45]}}
  - {method: deepphys, train_set: physdrive, published: {hr: [11.97, 13.17, 0.2]}}
  - {method: physformer, train_set: physdrive, published: {hr: [7.85, 10.17, 0.41]}}
  - {method: efficientphys, train_set: physdrive, published: {hr: [11.27, 13.51, 0.2]}}
