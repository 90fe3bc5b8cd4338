title: Table 17. The cost of each network
source: PhysDrive, Table 17
kind: cost
published_notes: ['The paper''s rows use other inputs, a GPU, and units that differ between rows, so
    they compare neither with ours nor with each other. Its counts include frozen, unused or doubly
    counted parameters for some networks; ours are the trainable ones that run.']
rows:
  - {method: deepphys, published: {cost: [2.13, 33.85, 15.0, 999.06]}}
  - {method: physnet, published: {cost: [0.73, 65.3, 5.0, 132.26]}}
  - {method: physformer, published: {cost: [7.04, 47.13, 40.0, 643.33]}}
  - {method: efficientphys, published: {cost: [2.06, 22.45, 14.0, 735.76]}}
  - {method: rhythmformer, published: {cost: [3.1, 35.85, 34.0, 602.81]}}
  - {method: factorizephys, published: {cost: [0.07, 2.83, 11.0, 88.2]}}
  - {method: bvpnet, published: {cost: [3.79, 4.98, 7.0, 38.25]}}
  - {method: rhythmnet, published: {cost: [21.81, 2.22, 8.0, 79.97]}}
  - {method: physmle, published: {cost: [24.82, 34.57, 32.0, 232.4]}}
  - {method: bigsmall, published: {cost: [2.14, 0.15, 3.0, 24.09]}}
  - {method: mtts-can, published: {cost: [5.75, 38.71, 16.0, 1014.42]}}
  - {method: mmformer, modality: mmwave, published: {cost: [32.76, 1.76, 28.0, 172.37]}}
  - {method: vitanet, modality: mmwave, published: {cost: [0.7, 0.26, 8.0, 14.42]}}
  - {method: iq-mved, modality: mmwave, published: {cost: [30.37, 6.87, 56.0, 259.89]}}
  - {method: fusion-vital, modality: rgb+mmwave, published: {cost: [196.89, 55.17, 42.0, 3821.53]}}
