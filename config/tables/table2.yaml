title: "Table 2. Heart rate within PhysDrive, by modality"
source: PhysDrive, Table 2
metrics: [mae, rmse, sd, pearson, mae_gain]
rows:
  - {method: green}
  - {method: chrom, published: {hr: [12.23, 15.97, 0.11]}}
  - {method: pos, published: {hr: [12.42, 16.15, 0.10]}}
  - {method: sinc, published: {hr: [13.49, 16.57, 0.03]}}
  - {method: physnet, published: {hr: [6.29, 8.93, 0.61]}}
  - {method: rhythmformer, published: {hr: [7.21, 9.84, 0.45]}}
  - {method: rhythmnet, published: {hr: [6.84, 9.01, 0.58]}}
  - {method: green, modality: nir}
  - {method: sinc, modality: nir, published: {hr: [11.72, 14.66, 0.08]}}
  - {method: physnet, modality: nir, published: {hr: [10.69, 13.21, 0.12]}}
  - {method: contrast-phys, modality: nir, published: {hr: [13.65, 16.08, 0.05]}}
  - {method: radar-phase, modality: mmwave}
  - {method: vitanet, modality: mmwave, published: {hr: [4.94, 7.15, 0.94]}}
  - {method: mmformer, modality: mmwave, published: {hr: [3.65, 5.09, 0.97]}}
