title: Table 13. Trained on SCAMPS, tested on PhysDrive by light, motion and vehicle
source: PhysDrive, Table 13
train_set: scamps
group_by: [light, motion, vehicle]
published_metrics: [mae, rmse, sd, pearson]
published_notes: ['The paper''s RMSE equals its MAE in most vehicle columns, and several of its overall
    values lie outside their parts.']
rows:
  - method: deepphys
    published:
      hr light=dusk: [21.8, 24.44, 11.87, -0.01]
      hr light=noon: [16.99, 19.77, 13.27, 0.0]
      hr light=night: [16.47, 19.45, 14.94, 0.02]
      hr light=cloudy: [16.54, 17.82, 12.71, 0.01]
      hr motion=stationary: [17.98, 21.11, 14.24, 0.03]
      hr motion=talking: [18.33, 21.31, 13.49, -0.05]
      hr vehicle=a0: [18.15, 21.18, 12.94, -0.02]
      hr vehicle=b: [19.96, 19.96, 12.73, 0.02]
      hr vehicle=c: [22.27, 22.27, 12.8, 0.0]
      hr: [21.29, 21.29, 13.73, 0.0]
  - method: physnet
    published:
      hr light=dusk: [14.61, 17.78, 13.18, 0.02]
      hr light=noon: [11.86, 14.68, 13.66, 0.13]
      hr light=night: [13.14, 16.32, 15.75, 0.01]
      hr light=cloudy: [13.34, 16.48, 14.44, -0.04]
      hr motion=stationary: [13.26, 16.46, 14.99, 0.08]
      hr motion=talking: [13.08, 16.1, 14.1, 0.03]
      hr vehicle=a0: [13.69, 16.67, 13.64, 0.03]
      hr vehicle=b: [17.1, 17.1, 13.98, -0.02]
      hr vehicle=c: [15.13, 15.13, 13.57, 0.06]
      hr: [16.32, 16.32, 14.58, 0.04]
  - method: physformer
    published:
      hr light=dusk: [14.15, 17.07, 12.69, 0.01]
      hr light=noon: [11.74, 14.67, 13.81, 0.06]
      hr light=night: [12.76, 15.83, 15.6, 0.03]
      hr light=cloudy: [12.37, 15.26, 13.81, 0.02]
      hr motion=stationary: [13.02, 16.09, 15.01, 0.03]
      hr motion=talking: [12.8, 15.75, 14.24, -0.01]
      hr vehicle=a0: [14.92, 14.92, 12.8, 0.08]
      hr vehicle=b: [16.44, 16.44, 12.79, -0.03]
      hr vehicle=c: [15.38, 15.38, 13.47, 0.05]
      hr: [15.77, 15.77, 14.43, 0.02]
  - method: efficientphys
    published:
      hr light=dusk: [19.98, 22.65, 11.68, 0.02]
      hr light=noon: [15.9, 18.67, 13.48, -0.01]
      hr light=night: [15.02, 17.97, 15.04, 0.02]
      hr light=cloudy: [15.93, 19.04, 12.64, 0.02]
      hr motion=stationary: [16.84, 19.84, 14.64, -0.01]
      hr motion=talking: [16.41, 19.36, 13.1, 0.02]
      hr vehicle=a0: [19.52, 19.52, 12.67, 0.02]
      hr vehicle=b: [19.13, 19.13, 13.14, -0.03]
      hr vehicle=c: [20.48, 20.48, 12.98, -0.01]
      hr: [19.72, 19.72, 13.77, 0.0]
  - method: factorizephys
    published:
      hr light=dusk: [15.42, 18.47, 12.75, 0.04]
      hr light=noon: [11.89, 15.02, 13.31, 0.13]
      hr light=night: [13.51, 16.75, 15.72, 0.01]
      hr light=cloudy: [13.28, 16.43, 13.62, 0.06]
      hr motion=stationary: [13.54, 16.73, 14.42, 0.11]
      hr motion=talking: [13.26, 16.35, 13.95, 0.05]
      hr vehicle=a0: [16.41, 16.41, 13.39, 0.07]
      hr vehicle=b: [16.72, 16.72, 13.48, 0.07]
      hr vehicle=c: [17.15, 17.15, 13.48, 0.06]
      hr: [16.7, 16.7, 13.22, 0.07]
