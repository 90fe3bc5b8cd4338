name: vitalflow
