title: Table 3. Heart and breathing rate within PhysDrive
source: PhysDrive, Table 3
tasks: [hr, rr]
rows:
  - {method: chrom, published: {hr: [12.23, 15.97, 0.11]}}
  - {method: arm-rr, published: {rr: [4.63, 5.88, 0.08]}}
  - {method: mtts-can, published: {hr: [8.75, 11.02, 0.26], rr: [3.01, 4.14, 0.12]}}
  - {method: bigsmall, published: {hr: [9.21, 11.57, 0.24], rr: [3.18, 4.29, 0.1]}}
  - {method: basenet, published: {hr: [6.97, 9.32, 0.53], rr: [2.7, 3.29, 0.15]}}
  - {method: physmle, published: {hr: [7.02, 9.9, 0.55], rr: [2.21, 3.59, 0.16]}}
  - {method: radar-phase, modality: mmwave}
  - method: iq-mved
    modality: mmwave
    published:
      hr: [14.17, 18.21, 0.45]
      rr: [3.71, 4.69, 0.04]
  - method: iq-mved
    modality: mmwave
    readout: wave
    published:
      hr: [29.18, 37.31, 0.1]
      rr: [2.2, 3.15, 0.32]
  - {method: vitanet, modality: mmwave, published: {hr: [4.94, 7.15, 0.94], rr: [2.56, 3.64, 0.8]}}
  - method: vitanet
    modality: mmwave
    readout: wave
    published:
      hr: [35.21, 43.1, 0.07]
      rr: [2.88, 3.71, 0.12]
  - method: mmformer
    modality: mmwave
    published:
      hr: [3.65, 5.09, 0.97]
      rr: [1.49, 2.41, 0.83]
  - method: mmformer
    modality: mmwave
    readout: wave
    published:
      hr: [33.87, 41.96, 0.03]
      rr: [2.1, 3.12, 0.37]
