# Every target at toy size. It shows that they build; the numbers mean nothing.
experiment: smoke
seeds: 1
folds: 2
reduced: true
compute: {threads: 1}
recipes:
  all:
    training: {steps: 2, batch_size: 2}
# Each method trains in at least one table. Its repeats on other training sets are left out.
table_methods:
  table9: [chrom, physnet, rhythmnet]
  table12: [sinc, physnet, rhythmnet]
  table5: [sinc, rhythmnet]
  table6: [physnet, factorizephys]
  table13: [physnet, factorizephys]
  table7: [physnet, sinc]
  hiba_table1: [samc, pos, deepphys, baseline]
  hiba_table2: [green, baseline]
  hiba_table3: [baseline, dual-gan, doha]
  hiba_table4: [baseline, nest]
  hiba_table5: [baseline, lds]
  hiba_hrv: [pos, baseline]
simulation:
  datasets: [physdrive, pure, ubfc, mmpd, ibvp, scamps, vipl, v4v, buaa]
  subjects: 10
  subjects_of: {pure: 3, ubfc: 3, ibvp: 3, scamps: 3, mmpd: 2, vipl: 2, v4v: 2, buaa: 2}
  recordings: 1
  duration_s: 30
  frame_height: 96
  raw_radar: true
