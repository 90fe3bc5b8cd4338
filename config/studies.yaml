# The drivers that the studies are tested on. Develop on another simulation.seed, never on this one.
experiment: studies
seeds: 3
reduced: true
compute: {threads: 1}
simulation:
  datasets: [physdrive]
  preset: hard
  seed: 9001
  subjects: 40
  recordings: 2
  duration_s: 30
  frame_height: 96
  # Fusion needs radar on the video's clock.
  raw_radar: true
