title: HiBa Table 3. Tested on VIPL-HR, by scenario and camera
source: rPPG-HiBa, Table 3
protocol: recording
train_set: without-vipl
test_set: vipl
group_by: [scenario, camera]
metrics: [mae]
published_metrics: [mae]
rows:
  - method: baseline
    published:
      hr scenario=v1: [9.53]
      hr scenario=v2: [8.28]
      hr scenario=v3: [11.61]
      hr scenario=v4: [7.62]
      hr scenario=v5: [8.29]
      hr scenario=v6: [8.36]
      hr scenario=v7: [7.95]
      hr scenario=v8: [9.12]
      hr scenario=v9: [12.21]
      hr camera=source1: [9.39]
      hr camera=source2: [8.47]
      hr camera=source3: [9.26]
      hr: [8.97]
  - method: dual-gan
    published:
      hr scenario=v1: [8.81]
      hr scenario=v2: [9.16]
      hr scenario=v3: [9.74]
      hr scenario=v4: [8.7]
      hr scenario=v5: [7.78]
      hr scenario=v6: [8.11]
      hr scenario=v7: [9.29]
      hr scenario=v8: [8.63]
      hr scenario=v9: [10.87]
      hr camera=source1: [8.84]
      hr camera=source2: [8.74]
      hr camera=source3: [9.12]
      hr: [8.88]
  - method: doha
    published:
      hr scenario=v1: [7.94]
      hr scenario=v2: [7.61]
      hr scenario=v3: [8.49]
      hr scenario=v4: [6.21]
      hr scenario=v5: [8.22]
      hr scenario=v6: [7.25]
      hr scenario=v7: [8.38]
      hr scenario=v8: [9.15]
      hr scenario=v9: [10.06]
      hr camera=source1: [7.85]
      hr camera=source2: [7.67]
      hr camera=source3: [8.2]
      hr: [7.89]
  - method: nest
    published:
      hr scenario=v1: [7.05]
      hr scenario=v2: [7.33]
      hr scenario=v3: [8.21]
      hr scenario=v4: [5.82]
      hr scenario=v5: [7.94]
      hr scenario=v7: [8.07]
      hr scenario=v8: [9.39]
      hr scenario=v9: [10.11]
      hr camera=source1: [7.66]
      hr camera=source2: [7.1]
      hr camera=source3: [8.08]
      hr: [7.57]
  - method: hiba
    variant: adl-only
    published:
      hr scenario=v1: [7.82]
      hr scenario=v2: [7.52]
      hr scenario=v3: [8.37]
      hr scenario=v4: [7.0]
      hr scenario=v5: [7.61]
      hr scenario=v6: [7.58]
      hr scenario=v7: [7.37]
      hr scenario=v8: [7.64]
      hr scenario=v9: [8.93]
      hr camera=source1: [7.8]
      hr camera=source2: [7.5]
      hr camera=source3: [7.78]
      hr: [7.67]
  - method: hiba
    published:
      hr scenario=v1: [7.2]
      hr scenario=v2: [7.26]
      hr scenario=v3: [7.81]
      hr scenario=v4: [6.34]
      hr scenario=v5: [7.73]
      hr scenario=v6: [7.32]
      hr scenario=v7: [7.29]
      hr scenario=v8: [7.33]
      hr scenario=v9: [8.68]
      hr camera=source1: [7.31]
      hr camera=source2: [7.33]
      hr camera=source3: [7.39]
      hr: [7.34]
