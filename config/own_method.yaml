# Give this after studies.yaml. No baseline trains for less than ChorusNet, or than its own
# reduced recipe.
experiment: own_method
recipes:
  all:
    training: {steps: 400, batch_size: 8}
  basenet:
    training: {steps: 400, batch_size: 16}
  mmformer:
    training: {steps: 600, batch_size: 16}
  iq-mved:
    training: {steps: 600, batch_size: 16}
