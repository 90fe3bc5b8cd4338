title: HiBa HRV. Heart-rate variability from the predicted wave
kind: hrv
protocol: recording
metrics: [mae, rmse, pearson]
without: {light: low}
notes:
  - LF and HF are shares of their sum, so their errors coincide. A 256-frame window is shorter than
    most LF cycles, so prefer the whole recording's values.
  - Peaks are at least 0.6 of the wave's own period apart. NEST's fixed 0.43 s would halve rates
    above 140 bpm.
rows:
  - {method: green, train_set: pure+buaa, test_set: ubfc}
  - {method: chrom, train_set: pure+buaa, test_set: ubfc}
  - {method: pos, train_set: pure+buaa, test_set: ubfc}
  - {method: baseline, train_set: pure+buaa, test_set: ubfc}
  - {method: hiba, train_set: pure+buaa, test_set: ubfc}
  - {method: green, train_set: ubfc+buaa, test_set: pure}
  - {method: chrom, train_set: ubfc+buaa, test_set: pure}
  - {method: pos, train_set: ubfc+buaa, test_set: pure}
  - {method: baseline, train_set: ubfc+buaa, test_set: pure}
  - {method: hiba, train_set: ubfc+buaa, test_set: pure}
  - {method: green, train_set: ubfc+pure, test_set: buaa}
  - {method: chrom, train_set: ubfc+pure, test_set: buaa}
  - {method: pos, train_set: ubfc+pure, test_set: buaa}
  - {method: baseline, train_set: ubfc+pure, test_set: buaa}
  - {method: hiba, train_set: ubfc+pure, test_set: buaa}
