# What each rule asks for at its first attempt, and what it writes. docs/clusters.md has the
# measurements. `disk_kb_per_s` is for each second of recording.
default: {mem_mb: 2000, runtime_min: 30, gpu: 0, disk_kb: 30, disk_kb_per_s: 0}
simulate: {runtime_min: 60, disk_kb_per_s: 450}
prepare_video: {runtime_min: 120, disk_kb_per_s: 1500, disk_kb_per_s_nir: 515}
prepare_radar: {runtime_min: 120, disk_kb_per_s: 165}
stmap: {runtime_min: 60, disk_kb_per_s: 9}
apply: {runtime_min: 120, disk_kb: 2000}
download: {disk_kb: 47000}
import_weights: {disk_kb: 25000}
train: {mem_mb: 12000, runtime_min: 720, gpu: 1, disk_kb: 25000}
predict: {mem_mb: 6000, runtime_min: 240, gpu: 1, disk_kb: 2000}
predict_validation: {mem_mb: 6000, runtime_min: 240, gpu: 1, disk_kb: 2000}
embed: {mem_mb: 6000, runtime_min: 120, gpu: 1, disk_kb: 2000}
cost: {mem_mb: 6000, gpu: 1}
score: {disk_kb: 100}
fuse: {disk_kb: 500}
report: {mem_mb: 4000, disk_kb: 3000}
