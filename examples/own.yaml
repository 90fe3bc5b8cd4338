# After `python examples/make_study.py study`: vitalflow run manifest --configfile examples/own.yaml
experiment: own
datasets: {manifest: study/sheet.csv}
method_files: [examples/green_red.py, examples/tiny_net.py]
predictions:
  other-tool: {path: study/other_tool.csv, trained_on: nothing}
compute: {threads: 1}
