# Every target at toy size. It shows that they build; the numbers mean nothing.
experiment: smoke
seeds: 1
folds: 2
reduced: true
compute: {threads: 1}
recipes:
  all:
    training: {steps: 2, batch_size: 2}
# The full table would train twelve networks five times each. The rest train in other tables.
table_methods:
  hiba_table2: [green, ts-can, baseline, bmse, hiba]
simulation:
  datasets: [physdrive, pure, ubfc, mmpd, ibvp, scamps, vipl, v4v, buaa]
  subjects: 10
  subjects_of: {pure: 3, ubfc: 3, ibvp: 3, scamps: 3, mmpd: 2, vipl: 2, v4v: 2, buaa: 2}
  recordings: 1
  duration_s: 30
  frame_height: 96
  raw_radar: true
