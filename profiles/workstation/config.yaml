# As many networks at a time as there are NVIDIA cards. Each job claims a card of its own.
__use_yte__: true
__definitions__:
  - import glob, os, psutil
  - visible = os.environ.get("CUDA_VISIBLE_DEVICES")
  - cards = visible.split(",") if visible else glob.glob("/dev/nvidia[0-9]*")
cores: all
resources:
  mem_mb: ?psutil.virtual_memory().total * 9 // 10_000_000
  gpu: ?max(len(cards), 1)
retries: 1
