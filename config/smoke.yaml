# Every target at toy size. It shows that they build; the numbers mean nothing.
experiment: smoke
seeds: 1
reduced: true
compute: {threads: 1}
recipes:
  all:
    training: {steps: 2, batch_size: 2}
simulation:
  datasets: [physdrive, pure, ubfc, mmpd, ibvp, scamps, vipl, v4v, buaa]
  subjects: 10
  subjects_of: {pure: 3, ubfc: 3, ibvp: 3, scamps: 3, mmpd: 2, vipl: 2, v4v: 2, buaa: 2}
  recordings: 1
  duration_s: 30
  raw_radar: true
