rule predict_validation:
    input:
        steps.inputs("predict_validation"),
    output:
        steps.output("predict_validation"),
    log:
        steps.log("predict_validation"),
    conda:
        steps.conda
    threads: steps.settings.compute.threads
    resources:
        **steps.resources("predict_validation"),
    params:
        **steps.params("predict_validation"),
    shell:
        steps.shell


rule fuse:
    input:
        steps.inputs("fuse"),
    output:
        steps.output("fuse"),
    log:
        steps.log("fuse"),
    localrule: True
    conda:
        steps.conda
    resources:
        **steps.resources("fuse"),
    params:
        **steps.params("fuse"),
    shell:
        steps.shell
