title: Constant
citation: The mean reference rate of subjects other than those tested.
modalities: [rgb, nir, mmwave, rgb+mmwave]
outputs: [hr_bpm, rr_bpm]
