# What each of rPPG-HiBa's losses adds, on simulated sources of unequal size with long-tailed rates.
experiment: hiba_study
hiba_seeds: 3
reduced: true
compute: {threads: 1}
simulation:
  datasets: [vipl, buaa, pure, ubfc, v4v]
  preset: easy
  subjects_of: {vipl: 20, buaa: 5, pure: 5, ubfc: 3, v4v: 24}
  recordings: 2
  duration_s: 20
  frame_width: 96
  frame_height: 96
tables:
  hiba_study:
    title: rPPG-HiBa's losses on an unseen dataset, by how common the heart rate is
    train_set: without-v4v
    test_set: v4v
    group_by: [frequency]
    metrics: [mae]
    rows:
      - {method: baseline}
      - {method: hiba, variant: adl-only}
      - {method: hiba, variant: ccr-only}
      - {method: hiba}
