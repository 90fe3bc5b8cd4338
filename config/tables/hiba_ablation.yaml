title: HiBa ablation. The centres' step alpha, the bank size and the temperature tau
protocol: recording
train_set: without-vipl
test_set: vipl
metrics: [mae, rmse, pearson]
notes: ['The default has alpha 0.7, a bank of 64 and tau 0.07.']
rows:
  - {method: hiba}
  - {method: hiba, variant: unweighted}
  - {method: hiba, variant: bank-16}
  - {method: hiba, variant: bank-32}
  - {method: hiba, variant: alpha-0.1}
  - {method: hiba, variant: alpha-0.3}
  - {method: hiba, variant: alpha-0.5}
  - {method: hiba, variant: alpha-0.9}
  - {method: hiba, variant: tau-0.01}
  - {method: hiba, variant: tau-0.03}
  - {method: hiba, variant: tau-0.2}
  - {method: hiba, variant: tau-0.5}
