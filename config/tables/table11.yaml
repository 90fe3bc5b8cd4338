title: Table 11. Classical methods on PhysDrive, by light and motion
source: PhysDrive, Table 11
train_set: none
group_by: [light, motion]
metrics: [mae, pearson]
published_metrics: [mae, pearson]
rows:
  - method: chrom
    published:
      hr light=dusk: [11.79, 0.1]
      hr light=noon: [10.27, 0.26]
      hr light=night: [14.37, -0.01]
      hr light=cloudy: [12.25, 0.07]
      hr motion=stationary: [12.45, 0.13]
      hr motion=talking: [12.35, 0.07]
      hr: [12.36, 0.12]
  - method: pos
    published:
      hr light=dusk: [12.05, 0.07]
      hr light=noon: [10.44, 0.24]
      hr light=night: [14.36, -0.02]
      hr light=cloudy: [12.22, 0.09]
      hr motion=stationary: [12.69, 0.1]
      hr motion=talking: [12.2, 0.06]
      hr: [12.79, 0.07]
  - method: green
    published:
      hr light=dusk: [13.56, 0.01]
      hr light=noon: [13.53, 0.03]
      hr light=night: [15.16, -0.02]
      hr light=cloudy: [13.73, 0.02]
      hr motion=stationary: [14.13, 0.05]
      hr motion=talking: [13.94, 0.01]
      hr: [14.28, 0.02]
  - method: ica
    published:
      hr light=dusk: [13.38, 0.01]
      hr light=noon: [12.57, 0.06]
      hr light=night: [14.62, -0.03]
      hr light=cloudy: [13.0, 0.03]
      hr motion=stationary: [13.86, 0.03]
      hr motion=talking: [13.41, 0.04]
      hr: [13.73, 0.03]
