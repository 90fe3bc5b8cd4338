# Each rule's memory, time and GPU are in config/resources.yaml. Add your site's names with
#   --default-resources slurm_account=NAME slurm_partition=NAME --set-resources train:slurm_partition=NAME
executor: slurm
jobs: 100
# For the small jobs, which run on the login node.
local-cores: 2
# A retry has more memory, and training goes on from its last saved step.
retries: 3
slurm-requeue: true
latency-wait: 60
groups:
  simulate: simulation
  prepare_video: preparation
  prepare_radar: preparation
  stmap: preparation
  reference: references
  contact_sheet: sheets
# Subjects in one submission.
group-components: {simulation: 4, preparation: 4, references: 8, sheets: 8}
