# Enough simulated drivers for reduced networks to learn from, and for sound intervals.
experiment: learning_check
seeds: 2
reduced: true
compute: {threads: 1}
simulation:
  datasets: [physdrive]
  preset: easy
  # Not the drivers that the reduced recipes were chosen on.
  seed: 1
  subjects: 50
  recordings: 1
  duration_s: 30
  frame_height: 96
  # Fusion needs radar on the video's clock.
  raw_radar: true
