title: Radar phase
citation: The usual phase method for FMCW vital signs, adapted to each kind of cube. It is not in the PhysDrive paper.
modalities: [mmwave]
outputs: [hr_bpm, rr_bpm]
reconstructed: true
model:
  code: vitalflow.methods.classical.radar_phase.estimate
variants:
  # The textbook method: the unwrapped phase of the strongest cell, and its highest peak.
  plain:
    model: {plain: true}
