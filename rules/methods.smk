# Local, because compute nodes are often offline.
rule download:
    input:
        steps.inputs("download"),
    output:
        steps.output("download"),
    log:
        steps.log("download"),
    localrule: True
    conda:
        steps.conda
    resources:
        **steps.resources("download"),
    params:
        **steps.params("download"),
    shell:
        steps.shell


rule download_tracker:
    input:
        steps.inputs("download_tracker"),
    output:
        steps.output("download_tracker"),
    log:
        steps.log("download_tracker"),
    localrule: True
    conda:
        steps.conda
    resources:
        **steps.resources("download_tracker"),
    params:
        **steps.params("download_tracker"),
    shell:
        steps.shell


rule import_weights:
    input:
        steps.inputs("import_weights"),
    output:
        steps.output("import_weights"),
    log:
        steps.log("import_weights"),
    localrule: True
    conda:
        steps.conda
    resources:
        **steps.resources("import_weights"),
    params:
        **steps.params("import_weights"),
    shell:
        steps.shell


# `update` keeps a checkpoint until its successor is whole, and lets a job that was submitted twice
# find the first one's work.
rule train:
    input:
        steps.inputs("train"),
    output:
        update(steps.output("train")),
        update(steps.output("train").replace(".safetensors", ".curve.parquet")),
    log:
        steps.log("train"),
    conda:
        steps.conda
    threads: steps.settings.compute.threads
    resources:
        **steps.resources("train"),
    params:
        **steps.params("train"),
    shell:
        steps.shell


rule predict:
    input:
        steps.inputs("predict"),
    output:
        steps.output("predict"),
    log:
        steps.log("predict"),
    conda:
        steps.conda
    threads: steps.settings.compute.threads
    resources:
        **steps.resources("predict"),
    params:
        **steps.params("predict"),
    shell:
        steps.shell


rule embed:
    input:
        steps.inputs("embed"),
    output:
        steps.output("embed"),
    log:
        steps.log("embed"),
    conda:
        steps.conda
    threads: steps.settings.compute.threads
    resources:
        **steps.resources("embed"),
    params:
        **steps.params("embed"),
    shell:
        steps.shell


rule apply:
    input:
        steps.inputs("apply"),
    output:
        steps.output("apply"),
    log:
        steps.log("apply"),
    conda:
        steps.conda
    resources:
        **steps.resources("apply"),
    params:
        **steps.params("apply"),
    shell:
        steps.shell
