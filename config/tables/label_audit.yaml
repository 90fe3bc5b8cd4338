title: Heart rate from a 20 Hz ECG against the full-rate beats
kind: audit
group_by: [motion]
notes: ['The public radar clips carry the ECG at 20 Hz only, so every score on them has this error in
    its reference.']
rows:
  - {method: ecg-at-20-hz}
