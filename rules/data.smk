rule simulate:
    input:
        steps.inputs("simulate"),
    output:
        directory(steps.output("simulate")),
    log:
        steps.log("simulate"),
    conda:
        steps.conda
    resources:
        **steps.resources("simulate"),
    params:
        **steps.params("simulate"),
    shell:
        steps.shell


rule prepare_video:
    input:
        steps.inputs("prepare_video"),
    output:
        directory(steps.output("prepare_video")),
    log:
        steps.log("prepare_video"),
    conda:
        steps.conda
    resources:
        **steps.resources("prepare_video"),
    params:
        **steps.params("prepare_video"),
    shell:
        steps.shell


rule prepare_radar:
    input:
        steps.inputs("prepare_radar"),
    output:
        directory(steps.output("prepare_radar")),
    log:
        steps.log("prepare_radar"),
    conda:
        steps.conda
    resources:
        **steps.resources("prepare_radar"),
    params:
        **steps.params("prepare_radar"),
    shell:
        steps.shell


rule stmap:
    input:
        steps.inputs("stmap"),
    output:
        directory(steps.output("stmap")),
    log:
        steps.log("stmap"),
    conda:
        steps.conda
    resources:
        **steps.resources("stmap"),
    params:
        **steps.params("stmap"),
    shell:
        steps.shell


rule reference:
    input:
        steps.inputs("reference"),
    output:
        steps.output("reference"),
    log:
        steps.log("reference"),
    conda:
        steps.conda
    resources:
        **steps.resources("reference"),
    params:
        **steps.params("reference"),
    shell:
        steps.shell


rule check_exclusions:
    input:
        steps.inputs("check_exclusions"),
    output:
        steps.output("check_exclusions"),
    log:
        steps.log("check_exclusions"),
    retries: 0
    localrule: True
    conda:
        steps.conda
    resources:
        **steps.resources("check_exclusions"),
    params:
        **steps.params("check_exclusions"),
    shell:
        steps.shell


rule split:
    input:
        steps.inputs("split"),
    output:
        steps.output("split"),
    log:
        steps.log("split"),
    localrule: True
    conda:
        steps.conda
    resources:
        **steps.resources("split"),
    params:
        **steps.params("split"),
    shell:
        steps.shell


rule bundle:
    input:
        steps.bundle_members,
    output:
        touch(steps.output("bundle")),
    localrule: True
