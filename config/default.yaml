# Read before the user's settings. All other defaults are listed in docs/settings.md.
protocols:
  default: {}
  recording: {hr_window_s: recording, rr_window_s: recording}
  toolbox: {hr_window_s: recording, rr_window_s: recording, readout: toolbox}

training_sets:
  physdrive-noon-stationary:
    dataset: physdrive
    where: {light: noon, motion: stationary}
  physdrive-ecg:
    dataset: physdrive
    reference: ecg
