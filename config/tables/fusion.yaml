title: RGB, NIR and radar combined by calibrated confidence
kind: fusion
train_set: physdrive-tolerant
reference: ecg
group_by: [light, road]
metrics: [mae, mae_gain]
rows:
  - {method: pos}
  - {method: contrast-phys, variant: supervised}
  - {method: physnet, modality: nir}
  - {method: radar-phase, modality: mmwave}
  - {method: mmformer, modality: mmwave, readout: wave}
