# Snakemake lets this file override --profile, so resources and retries stay out of it.
rerun-incomplete: true
keep-going: true
scheduler: greedy
quiet: [rules, host, reason]
# Fingerprints already cover a job's code and its list of inputs.
rerun-triggers: [mtime, params]
