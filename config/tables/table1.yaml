title: Table 1. The configured datasets
kind: datasets
