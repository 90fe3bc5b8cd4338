# Snakemake lets this file override --profile, so resources and retries stay out of it.
keep-going: true
scheduler: greedy
quiet: [rules, host, reason]
# Outputs appear whole or not at all, and each finished job records its fingerprint. That decides
# what reruns, so work that a job finished after its run was killed is kept.
ignore-incomplete: true
rerun-triggers: [mtime]
