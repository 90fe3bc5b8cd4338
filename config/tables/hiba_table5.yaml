title: HiBa Table 5. By how common the heart rate is
source: rPPG-HiBa, Table 5
protocol: recording
group_by: [frequency]
frequency_limits:
  vipl: [23, 50]
  v4v: [8, 14]
metrics: [mae]
published_metrics: [mae]
rows:
  - method: baseline
    train_set: without-vipl
    test_set: vipl
    published:
      hr frequency=head: [5.76]
      hr frequency=medium: [11.24]
      hr frequency=tail: [21.35]
      hr: [8.97]
  - method: nest
    train_set: without-vipl
    test_set: vipl
    published:
      hr frequency=head: [4.81]
      hr frequency=medium: [9.05]
      hr frequency=tail: [19.21]
      hr: [7.57]
  - method: lds
    train_set: without-vipl
    test_set: vipl
    published:
      hr frequency=head: [6.07]
      hr frequency=medium: [8.52]
      hr frequency=tail: [16.78]
      hr: [7.94]
  - method: hiba
    variant: ccr-only
    train_set: without-vipl
    test_set: vipl
    published:
      hr frequency=head: [5.34]
      hr frequency=medium: [8.35]
      hr frequency=tail: [17.31]
      hr: [7.51]
  - method: hiba
    train_set: without-vipl
    test_set: vipl
    published:
      hr frequency=head: [5.15]
      hr frequency=medium: [8.33]
      hr frequency=tail: [16.95]
      hr: [7.34]
  - method: baseline
    train_set: without-v4v
    test_set: v4v
    published:
      hr frequency=head: [7.23]
      hr frequency=medium: [11.82]
      hr frequency=tail: [20.02]
      hr: [10.16]
  - method: nest
    train_set: without-v4v
    test_set: v4v
    published:
      hr frequency=head: [6.46]
      hr frequency=medium: [12.17]
      hr frequency=tail: [20.7]
      hr: [9.87]
  - method: lds
    train_set: without-v4v
    test_set: v4v
    published:
      hr frequency=head: [8.48]
      hr frequency=medium: [11.34]
      hr frequency=tail: [19.12]
      hr: [10.68]
  - method: hiba
    variant: ccr-only
    train_set: without-v4v
    test_set: v4v
    published:
      hr frequency=head: [6.97]
      hr frequency=medium: [11.17]
      hr frequency=tail: [19.09]
      hr: [9.72]
  - method: hiba
    train_set: without-v4v
    test_set: v4v
    published:
      hr frequency=head: [6.9]
      hr frequency=medium: [11.29]
      hr frequency=tail: [18.98]
      hr: [9.69]
