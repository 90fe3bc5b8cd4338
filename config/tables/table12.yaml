title: Table 12. Eight networks trained on PURE or UBFC, tested on PhysDrive by light and motion
source: PhysDrive, Table 12
group_by: [light, motion]
metrics: [mae, pearson]
published_metrics: [mae, pearson]
published_notes: [Values that are illegible in our copy of the paper are left out.]
rows:
  - method: sinc
    train_set: pure
    published:
      hr light=dusk: [11.16, 0.06]
      hr light=night: [13.24, null]
      hr light=cloudy: [11.39, 0.11]
      hr motion=stationary: [11.9, 0.11]
      hr motion=talking: [11.02, 0.13]
      hr: [11.46, null]
  - method: deepphys
    train_set: pure
    published:
      hr light=dusk: [22.73, -0.03]
      hr light=noon: [17.18, null]
      hr light=cloudy: [18.19, 0.03]
      hr motion=stationary: [null, 0.0]
      hr motion=talking: [18.58, 0.0]
      hr: [18.57, null]
  - method: physnet
    train_set: pure
    published:
      hr light=dusk: [15.06, 0.05]
      hr light=noon: [11.99, 0.09]
      hr light=night: [13.76, -0.01]
      hr light=cloudy: [13.3, 0.03]
      hr motion=stationary: [null, 0.05]
      hr motion=talking: [13.34, 0.03]
      hr: [13.52, null]
  - method: physformer
    train_set: pure
    published:
      hr light=dusk: [14.55, 0.03]
      hr light=noon: [10.98, null]
      hr light=night: [12.82, 0.02]
      hr light=cloudy: [12.18, 0.07]
      hr motion=stationary: [12.9, 0.12]
      hr motion=talking: [12.53, 0.07]
      hr: [12.93, null]
  - method: efficientphys
    train_set: pure
    published:
      hr light=dusk: [21.46, -0.03]
      hr light=noon: [15.39, 0.03]
      hr light=night: [15.86, null]
      hr light=cloudy: [17.06, null]
      hr motion=stationary: [null, 0.03]
      hr motion=talking: [17.44, -0.02]
      hr: [17.59, null]
  - method: rhythmformer
    train_set: pure
    published:
      hr light=dusk: [12.51, 0.04]
      hr light=noon: [10.4, 0.19]
      hr light=night: [13.65, -0.05]
      hr light=cloudy: [11.73, 0.04]
      hr motion=stationary: [11.45, 0.13]
      hr motion=talking: [12.09, 0.07]
      hr: [11.72, 0.11]
  - method: bvpnet
    train_set: pure
    published:
      hr light=dusk: [6.72, 0.08]
      hr light=noon: [10.47, 0.14]
      hr light=night: [13.94, -0.04]
      hr light=cloudy: [null, 0.05]
      hr motion=stationary: [10.89, -0.02]
      hr motion=talking: [10.29, -0.02]
  - method: rhythmnet
    train_set: pure
    published:
      hr light=dusk: [7.91, 0.04]
      hr light=noon: [8.87, 0.23]
      hr light=night: [11.96, -0.06]
      hr light=cloudy: [null, 0.14]
      hr motion=stationary: [9.61, 0.15]
      hr motion=talking: [8.99, 0.11]
      hr: [9.3, 0.14]
  - method: sinc
    train_set: ubfc
    published:
      hr light=dusk: [15.99, 0.03]
      hr light=night: [15.42, null]
      hr light=cloudy: [13.99, 0.08]
      hr motion=stationary: [14.07, 0.14]
      hr motion=talking: [14.39, 0.08]
      hr: [14.26, null]
  - method: deepphys
    train_set: ubfc
    published:
      hr light=dusk: [22.05, 0.02]
      hr light=noon: [17.16, null]
      hr light=cloudy: [18.32, 0.04]
      hr motion=stationary: [null, 0.03]
      hr motion=talking: [18.6, 0.03]
      hr: [18.74, null]
  - method: physnet
    train_set: ubfc
    published:
      hr light=dusk: [16.92, 0.03]
      hr light=noon: [12.79, 0.07]
      hr light=night: [13.59, 0.04]
      hr light=cloudy: [14.42, 0.02]
      hr motion=stationary: [null, 0.06]
      hr motion=talking: [14.33, -0.01]
      hr: [14.68, null]
  - method: physformer
    train_set: ubfc
    published:
      hr light=dusk: [16.39, 0.05]
      hr light=noon: [12.76, null]
      hr light=night: [13.22, 0.03]
      hr light=cloudy: [13.57, 0.03]
      hr motion=stationary: [14.51, 0.05]
      hr motion=talking: [14.09, 0.01]
      hr: [14.34, null]
  - method: efficientphys
    train_set: ubfc
    published:
      hr light=dusk: [21.25, 0.02]
      hr light=noon: [15.61, 0.03]
      hr light=night: [15.79, null]
      hr light=cloudy: [17.26, null]
      hr motion=stationary: [null, 0.02]
      hr motion=talking: [17.44, 0.0]
      hr: [17.42, null]
  - method: rhythmformer
    train_set: ubfc
    published:
      hr light=dusk: [12.98, 0.01]
      hr light=noon: [11.04, 0.15]
      hr light=night: [12.94, 0.05]
      hr light=cloudy: [12.18, null]
      hr motion=stationary: [12.16, 0.11]
      hr motion=talking: [12.57, 0.05]
      hr: [12.53, null]
  - method: bvpnet
    train_set: ubfc
    published:
      hr light=dusk: [13.8, 0.01]
      hr light=noon: [9.99, 0.16]
      hr light=night: [11.14, -0.06]
      hr light=cloudy: [null, 0.08]
      hr motion=stationary: [11.85, -0.01]
      hr motion=talking: [11.08, -0.03]
  - method: rhythmnet
    train_set: ubfc
    published:
      hr light=dusk: [6.83, 0.03]
      hr light=noon: [10.56, 0.15]
      hr light=night: [12.25, -0.03]
      hr light=cloudy: [null, 0.01]
      hr motion=stationary: [10.18, 0.11]
      hr motion=talking: [9.56, 0.17]
      hr: [9.86, 0.14]
