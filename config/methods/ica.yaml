title: ICA
citation: Poh et al., IEEE Transactions on Biomedical Engineering, 2011
modalities: [rgb]
declines:
  nir: It compares colour channels, and infrared video has only one.
outputs: [pulse_wave]
departures:
  - Colour is averaged over the tracked face, not over a fixed box with its background.
  - It starts afresh after the face has been lost for half a second or more.
  - The joint diagonalisation stops after 100 sweeps, where the reference has no limit.
model:
  code: vitalflow.methods.classical.ica.estimate
