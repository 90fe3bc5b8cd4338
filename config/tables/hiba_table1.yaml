title: HiBa Table 1. Heart rate within VIPL-HR, by subject folds
source: rPPG-HiBa, Table 1
protocol: recording
train_set: vipl-folds
test_set: vipl
metrics: [sd, mae, rmse, pearson]
published_metrics: [sd, mae, rmse, pearson]
published_notes: [The paper quotes most comparison rows from earlier papers.]
rows:
  - {method: samc, published: {hr: [18.0, 15.9, 21.0, 0.11]}}
  - {method: pos, published: {hr: [15.3, 11.5, 17.2, 0.3]}}
  - {method: chrom, published: {hr: [15.1, 11.4, 16.9, 0.28]}}
  - {method: i3d, published: {hr: [15.9, 12.0, 15.9, 0.07]}}
  - {method: deepphys, published: {hr: [13.6, 11.0, 13.8, 0.11]}}
  - {method: bvpnet, variant: nest_5x5, published: {hr: [7.75, 5.34, 7.85, 0.7]}}
  - {method: cvd, published: {hr: [7.92, 5.02, 7.97, 0.79]}}
  - {method: physformer, published: {hr: [7.74, 4.97, 7.79, 0.78]}}
  - {method: dual-gan, published: {hr: [7.63, 4.93, 7.68, 0.81]}}
  - {method: nest, published: {hr: [7.49, 4.76, 7.51, 0.84]}}
  - {method: doha, published: {hr: [7.69, 4.95, 7.73, 0.8]}}
  - {method: baseline, published: {hr: [8.04, 5.21, 8.07, 0.77]}}
  - {method: hiba, variant: adl-only, published: {hr: [7.57, 4.83, 7.61, 0.82]}}
  - {method: hiba, variant: ccr-only, published: {hr: [7.33, 4.54, 7.34, 0.84]}}
  - {method: hiba, published: {hr: [7.26, 4.47, 7.28, 0.85]}}
