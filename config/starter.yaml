# Run with: vitalflow run table2 --cores 2 --configfile THIS_FILE
# As it stands, this builds Table 2 from simulated drivers. docs/settings.md lists every setting.

# Results go to results/<experiment>/.
experiment: first

# Name your downloads to use them in place of the simulation. They are only read.
# datasets:
#   physdrive: /data/PhysDrive

# The rows to compute; `vitalflow methods` lists the names. These need no training.
methods: [green, chrom, pos, radar-phase]

# How many splits by subject. Each tests another tenth of the subjects.
seeds: 5
