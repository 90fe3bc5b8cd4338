title: Imported weights on each dataset
every: weights
