title: Table 14. Heart rate from the contact pulse against the ECG, by light
source: PhysDrive, Table 14
kind: audit
group_by: [light]
published_metrics: [mae, rmse, sd, pearson]
rows:
  - method: pulse-against-ecg
    published:
      hr light=dusk: [3.38, 4.22, 3.34, 0.88]
      hr light=noon: [2.78, 4.16, 3.13, 0.84]
      hr light=night: [3.2, 4.19, 3.25, 0.8]
      hr light=cloudy: [2.35, 3.1, 2.62, 0.85]
