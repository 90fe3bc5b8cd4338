# Used when no dataset is named: simulated drivers and reduced networks.
experiment: demo
reduced: true
compute: {threads: 1}
simulation:
  datasets: [physdrive]
  preset: easy
  subjects: 12
  recordings: 2
  duration_s: 30
table_methods:
  table2: [green, chrom, pos, physnet, rhythmnet, vitanet, radar-phase]
report_tables: [table2]
