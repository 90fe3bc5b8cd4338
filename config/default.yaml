# Read before the user's settings. All other defaults are listed in docs/settings.md.
protocols:
  default: {}
  recording: {hr_window_s: recording, rr_window_s: recording}
  toolbox: {hr_window_s: recording, rr_window_s: recording, readout: toolbox}

training_sets:
  physdrive-noon-stationary:
    datasets: physdrive
    where: {light: noon, motion: stationary}
  physdrive-ecg:
    datasets: physdrive
    reference: ecg

  # The studies'. PhysDrive's clocks agree to a second, so those that train waves allow for that.
  physdrive-tolerant: {datasets: physdrive, clock_tolerance_s: 1}
  physdrive-curriculum:
    datasets: physdrive
    clock_tolerance_s: 1
    curriculum:
      - {where: {light: noon, motion: stationary}, until: 0.25}
      - {without: {light: night, road: bumpy}, until: 0.5}
  physdrive-unlabelled: {datasets: physdrive, label_free: contrast, budget_share: 0.5}
  physdrive-quarter: {datasets: physdrive, clock_tolerance_s: 1, labelled_share: 0.25}
  physdrive-quarter-pretrained:
    datasets: physdrive
    clock_tolerance_s: 1
    labelled_share: 0.25
    pretrained_on: physdrive-unlabelled
  physdrive-labelled: {datasets: physdrive, clock_tolerance_s: 1, labelled_share: 1}
  physdrive-labelled-pretrained:
    datasets: physdrive
    clock_tolerance_s: 1
    labelled_share: 1
    pretrained_on: physdrive-unlabelled
  physdrive-hiba: {datasets: physdrive, hiba_losses: [adl, ccr]}
  diagnostic-windows: {datasets: physdrive, shortcuts: [window_split]}
  diagnostic-labels: {datasets: physdrive, shortcuts: [default_detector]}
  diagnostic-both: {datasets: physdrive, shortcuts: [window_split, default_detector]}

  # rPPG-HiBa's. Like its authors, they leave out BUAA's recordings under 10 lux.
  vipl-folds: {datasets: vipl, division: folds, largest_batch: 512}
  without-ubfc: {datasets: [pure, buaa, vipl, v4v], division: whole, without: {light: low}}
  without-pure: {datasets: [ubfc, buaa, vipl, v4v], division: whole, without: {light: low}}
  without-buaa: {datasets: [ubfc, pure, vipl, v4v], division: whole, without: {light: low}}
  without-vipl: {datasets: [ubfc, pure, buaa, v4v], division: whole, without: {light: low}}
  without-v4v: {datasets: [ubfc, pure, buaa, vipl], division: whole, without: {light: low}}
  pure+buaa: {datasets: [pure, buaa], division: whole, without: {light: low}}
  ubfc+buaa: {datasets: [ubfc, buaa], division: whole, without: {light: low}}
  ubfc+pure: {datasets: [ubfc, pure], division: whole, without: {light: low}}
  # Ties two distant heart rates to one dataset, to provoke a spurious correlation.
  vipl-spurious:
    datasets: [vipl, v4v, pure]
    division: folds
    largest_batch: 512
    hr_ranges_bpm:
      v4v: [[75.5, 76.5], [86.5, 90.5]]
      pure: [[69.5, 75.5], [76.5, 86.5], [90.5, 100.5]]
