rule table:
    input:
        steps.inputs("table"),
    output:
        steps.table_files(),
    log:
        steps.log("table"),
    localrule: True
    conda:
        steps.conda
    resources:
        **steps.resources("table"),
    params:
        **steps.params("table"),
    shell:
        steps.shell


rule figure:
    input:
        steps.inputs("figure"),
    output:
        multiext(steps.output("figure").removesuffix(".png"), ".png", ".pdf"),
    log:
        steps.log("figure"),
    localrule: True
    conda:
        steps.conda
    resources:
        **steps.resources("figure"),
    params:
        **steps.params("figure"),
    shell:
        steps.shell


rule contact_sheet:
    input:
        steps.inputs("contact_sheet"),
    output:
        steps.output("contact_sheet"),
    log:
        steps.log("contact_sheet"),
    conda:
        steps.conda
    resources:
        **steps.resources("contact_sheet"),
    params:
        **steps.params("contact_sheet"),
    shell:
        steps.shell


rule write_report:
    input:
        steps.inputs("report"),
    output:
        steps.output("report"),
    log:
        steps.log("report"),
    localrule: True
    conda:
        steps.conda
    resources:
        **steps.resources("report"),
    params:
        **steps.params("report"),
    shell:
        steps.shell
