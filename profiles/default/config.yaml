# Snakemake lets this file override --profile, so resources and retries stay out of it.
rerun-incomplete: true
keep-going: true
scheduler: greedy
quiet: [rules, host, reason]
