# All cores but one, three quarters of the memory, and one network at a time.
__use_yte__: true
__definitions__:
  - import os, psutil
cores: ?max(os.cpu_count() - 1, 1)
resources:
  mem_mb: ?psutil.virtual_memory().total * 3 // 4_000_000
  gpu: 1
retries: 1
