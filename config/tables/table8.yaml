title: Table 8. Heart rate within PhysDrive, all methods
source: PhysDrive, Table 8
metrics: [mae, rmse, sd, pearson, snr_db, wave_correlation]
rows:
  - {method: chrom, published: {hr: [12.23, 15.97, 0.11]}}
  - {method: pos, published: {hr: [12.42, 16.15, 0.1]}}
  - {method: green, published: {hr: [14.09, 17.87, 0.02]}}
  - {method: ica, published: {hr: [13.31, 16.93, 0.06]}}
  - {method: lgi}
  - {method: pbv}
  - {method: omit}
  - {method: sinc, published: {hr: [13.49, 16.57, 0.03]}}
  - {method: contrast-phys, published: {hr: [15.93, 18.4, 0.01]}}
  - {method: deepphys, published: {hr: [11.97, 13.17, 0.2]}}
  - {method: ts-can}
  - {method: physnet, published: {hr: [6.29, 8.93, 0.61]}}
  - {method: physformer, published: {hr: [7.85, 10.17, 0.41]}}
  - {method: efficientphys, published: {hr: [11.27, 13.51, 0.2]}}
  - {method: rhythmformer, published: {hr: [7.21, 9.84, 0.45]}}
  - {method: factorizephys}
  - {method: ibvpnet}
  - {method: bvpnet, published: {hr: [7.95, 10.7, 0.28]}}
  - {method: rhythmnet, published: {hr: [6.84, 9.01, 0.58]}}
  - {method: deepphys, modality: nir, published: {hr: [15.61, 17.89, 0.03]}}
  - {method: physnet, modality: nir, published: {hr: [10.69, 13.21, 0.12]}}
  - {method: contrast-phys, modality: nir, published: {hr: [13.65, 16.08, 0.05]}}
  - {method: sinc, modality: nir}
  - {method: radar-phase, modality: mmwave}
  - {method: iq-mved, modality: mmwave, published: {hr: [14.17, 18.21, 0.45]}}
  - {method: vitanet, modality: mmwave, published: {hr: [4.94, 7.15, 0.94]}}
  - {method: mmformer, modality: mmwave, published: {hr: [3.65, 5.09, 0.97]}}
  - {method: fusion-vital, modality: rgb+mmwave}
