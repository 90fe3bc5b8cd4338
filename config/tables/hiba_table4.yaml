title: HiBa Table 4. Tested on BUAA-MIHR, by light
source: rPPG-HiBa, Table 4
protocol: recording
train_set: without-buaa
test_set: buaa
group_by: [light]
without: {light: low}
metrics: [mae]
published_metrics: [mae]
rows:
  - method: baseline
    readout: wave
    published:
      hr light=normal: [3.84]
      hr light=medium: [3.3]
      hr light=high: [3.02]
      hr: [3.38]
  - method: dual-gan
    readout: wave
    published:
      hr light=normal: [3.88]
      hr light=medium: [3.07]
      hr light=high: [3.3]
      hr: [3.41]
  - method: doha
    readout: wave
    published:
      hr light=normal: [3.29]
      hr light=medium: [2.94]
      hr light=high: [3.09]
      hr: [3.05]
  - method: nest
    readout: wave
    published:
      hr light=normal: [3.11]
      hr light=medium: [2.45]
      hr light=high: [2.47]
      hr: [2.67]
  - method: hiba
    variant: adl-only
    readout: wave
    published:
      hr light=normal: [2.93]
      hr light=medium: [2.81]
      hr light=high: [2.77]
      hr: [2.84]
  - method: hiba
    readout: wave
    published:
      hr light=normal: [2.56]
      hr light=medium: [2.38]
      hr light=high: [2.41]
      hr: [2.45]
