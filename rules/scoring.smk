rule windows:
    input:
        steps.inputs("windows"),
    output:
        steps.output("windows"),
    log:
        steps.log("windows"),
    localrule: True
    conda:
        steps.conda
    resources:
        **steps.resources("windows"),
    params:
        **steps.params("windows"),
    shell:
        steps.shell


rule score:
    input:
        steps.inputs("score"),
    output:
        steps.output("score"),
    log:
        steps.log("score"),
    localrule: True
    conda:
        steps.conda
    resources:
        **steps.resources("score"),
    params:
        **steps.params("score"),
    shell:
        steps.shell


rule audit:
    input:
        steps.inputs("audit"),
    output:
        steps.output("audit"),
    log:
        steps.log("audit"),
    conda:
        steps.conda
    resources:
        **steps.resources("audit"),
    params:
        **steps.params("audit"),
    shell:
        steps.shell


rule census:
    input:
        steps.inputs("census"),
    output:
        steps.output("census"),
    log:
        steps.log("census"),
    conda:
        steps.conda
    resources:
        **steps.resources("census"),
    params:
        **steps.params("census"),
    shell:
        steps.shell


rule cost:
    input:
        steps.inputs("cost"),
    output:
        steps.output("cost"),
    log:
        steps.log("cost"),
    conda:
        steps.conda
    threads: steps.settings.compute.threads
    resources:
        **steps.resources("cost"),
    params:
        **steps.params("cost"),
    shell:
        steps.shell
