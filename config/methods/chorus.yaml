title: Chorus
citation: This project's own method, described in docs/own-method.md. It is in neither paper.
modalities: [rgb, nir, mmwave]
outputs: [hr_bpm, rr_bpm]
model:
  code: vitalflow.methods.chorus.fixed.estimate
variants:
  # Sees the whole recording, not only the scored window.
  tracked:
    departures:
      - It sees more than the scored window, since it follows the rate through the whole recording.
    model: {tracked: true}
