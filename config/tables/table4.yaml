title: Table 4. Within PhysDrive, by driver motion and road
source: PhysDrive, Table 4
tasks: [hr, rr]
group_by: [motion, road]
metrics: [mae, pearson]
published_metrics: [mae, pearson]
rows:
  - method: physmle
    published:
      hr motion=stationary: [6.55, 0.58]
      hr motion=talking: [6.98, 0.54]
      hr road=flat: [6.95, 0.56]
      hr road=congested: [7.01, 0.55]
      hr road=bumpy: [7.16, 0.53]
      rr motion=stationary: [2.12, 0.18]
      rr motion=talking: [2.3, 0.15]
      rr road=flat: [2.16, 0.17]
      rr road=congested: [2.22, 0.15]
      rr road=bumpy: [2.32, 0.14]
  - method: physnet
    modality: nir
    published:
      hr motion=stationary: [10.35, 0.15]
      hr motion=talking: [11.13, 0.11]
      hr road=flat: [10.59, 0.14]
      hr road=congested: [10.67, 0.12]
      hr road=bumpy: [10.73, 0.11]
  - method: vitanet
    modality: mmwave
    published:
      hr motion=stationary: [4.92, 0.93]
      hr motion=talking: [4.99, 0.92]
      hr road=flat: [4.87, 0.94]
      hr road=congested: [5.17, 0.92]
      hr road=bumpy: [5.97, 0.9]
      rr motion=stationary: [2.47, 0.8]
      rr motion=talking: [2.8, 0.77]
      rr road=flat: [2.44, 0.81]
      rr road=congested: [2.56, 0.8]
      rr road=bumpy: [2.86, 0.78]
  - method: mmformer
    modality: mmwave
    published:
      hr motion=stationary: [3.32, 0.97]
      hr motion=talking: [3.75, 0.94]
      hr road=flat: [3.32, 0.97]
      hr road=congested: [3.39, 0.97]
      hr road=bumpy: [3.77, 0.94]
      rr motion=stationary: [1.24, 0.86]
      rr motion=talking: [1.51, 0.84]
      rr road=flat: [1.43, 0.85]
      rr road=congested: [1.51, 0.86]
      rr road=bumpy: [1.55, 0.84]
