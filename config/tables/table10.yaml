title: Table 10. Trained on PhysDrive, tested on PURE and UBFC
source: PhysDrive, Table 10
published_notes: [The paper's CHROM and POS rows are digit for digit those of rPPG-HiBa's Table 2.]
rows:
  - {method: chrom, test_set: pure, train_set: none, published: {hr: [9.79, 12.76, 0.37]}}
  - {method: pos, test_set: pure, train_set: none, published: {hr: [9.82, 13.44, 0.34]}}
  - {method: sinc, test_set: pure, published: {hr: [18.33, 21.89, 0.14]}}
  - {method: physnet, test_set: pure, published: {hr: [15.99, 19.4, 0.08]}}
  - {method: rhythmformer, test_set: pure, published: {hr: [14.19, 18.07, 0.12]}}
  - {method: bvpnet, test_set: pure, published: {hr: [14.1, 17.45, 0.13]}}
  - {method: rhythmnet, test_set: pure, published: {hr: [13.76, 17.41, 0.16]}}
  - {method: chrom, test_set: ubfc, train_set: none, published: {hr: [7.23, 8.92, 0.51]}}
  - {method: pos, test_set: ubfc, train_set: none, published: {hr: [7.35, 8.04, 0.49]}}
  - {method: sinc, test_set: ubfc, published: {hr: [18.34, 21.89, 0.13]}}
  - {method: physnet, test_set: ubfc, published: {hr: [12.84, 15.84, 0.13]}}
  - {method: rhythmformer, test_set: ubfc, published: {hr: [13.64, 16.81, 0.11]}}
  - {method: bvpnet, test_set: ubfc, published: {hr: [12.59, 15.37, 0.13]}}
  - {method: rhythmnet, test_set: ubfc, published: {hr: [10.01, 14.35, 0.2]}}
