title: Table 5. Trained on PURE or UBFC, tested on PhysDrive by light and motion
source: PhysDrive, Table 5
group_by: [light, motion]
metrics: [mae, pearson]
published_metrics: [mae, pearson]
published_notes: [Values that are illegible in our copy of the paper are left out.]
rows:
  - method: sinc
    train_set: pure
    published:
      hr light=dusk: [11.16, 0.06]
      hr light=noon: [10.0, 0.17]
      hr light=night: [13.24, 0.01]
      hr light=cloudy: [11.39, 0.11]
      hr motion=stationary: [11.9, 0.11]
      hr motion=talking: [11.02, 0.13]
      hr: [11.46, null]
  - method: rhythmformer
    train_set: pure
    published:
      hr light=dusk: [12.51, 0.04]
      hr light=noon: [10.4, 0.19]
      hr light=cloudy: [11.73, 0.04]
      hr motion=stationary: [null, 0.13]
      hr motion=talking: [null, 0.07]
      hr: [11.72, 0.11]
  - method: rhythmnet
    train_set: pure
    published:
      hr light=dusk: [7.91, 0.04]
      hr light=noon: [8.87, 0.23]
      hr light=night: [null, -0.06]
      hr light=cloudy: [null, 0.14]
      hr motion=stationary: [null, 0.15]
      hr motion=talking: [null, 0.11]
      hr: [null, 0.14]
  - method: factorizephys
    train_set: pure
    published:
      hr light=dusk: [14.44, 0.05]
      hr light=noon: [10.81, 0.22]
      hr light=night: [13.71, 0.03]
      hr light=cloudy: [12.74, 0.11]
      hr motion=stationary: [13.25, 0.12]
      hr motion=talking: [null, 0.07]
      hr: [13.36, 0.13]
  - method: sinc
    train_set: ubfc
    published:
      hr light=dusk: [15.99, 0.03]
      hr light=night: [15.42, null]
      hr light=cloudy: [13.99, 0.08]
      hr motion=stationary: [14.07, 0.14]
      hr motion=talking: [null, 0.08]
      hr: [14.26, null]
  - method: rhythmformer
    train_set: ubfc
    published:
      hr light=dusk: [12.98, 0.01]
      hr light=noon: [11.04, 0.15]
      hr light=cloudy: [12.18, -0.01]
      hr motion=stationary: [null, 0.11]
      hr motion=talking: [null, 0.05]
      hr: [12.53, null]
  - method: rhythmnet
    train_set: ubfc
    published:
      hr light=dusk: [6.83, 0.03]
      hr light=noon: [10.56, 0.15]
      hr light=night: [null, -0.03]
      hr light=cloudy: [null, 0.01]
      hr motion=stationary: [null, 0.11]
      hr motion=talking: [null, 0.17]
      hr: [null, 0.14]
  - method: factorizephys
    train_set: ubfc
    published:
      hr light=dusk: [15.92, -0.02]
      hr light=noon: [11.85, 0.14]
      hr light=night: [14.25, -0.01]
      hr light=cloudy: [13.6, 0.08]
      hr motion=stationary: [13.91, 0.08]
      hr motion=talking: [null, 0.06]
      hr: [15.12, 0.05]
