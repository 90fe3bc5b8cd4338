rule table:
    input:
        steps.inputs("table"),
    output:
        steps.table_files(),
    log:
        steps.log("table"),
    localrule: True
    params:
        fingerprint=steps.fingerprint("table"),
        command=steps.command("table"),
    shell:
        RUN_STEP


rule figure:
    input:
        steps.inputs("figure"),
    output:
        multiext(steps.output("figure").removesuffix(".png"), ".png", ".pdf"),
    log:
        steps.log("figure"),
    localrule: True
    params:
        fingerprint=steps.fingerprint("figure"),
        command=steps.command("figure"),
    shell:
        RUN_STEP


rule contact_sheet:
    input:
        steps.inputs("contact_sheet"),
    output:
        steps.output("contact_sheet"),
    log:
        steps.log("contact_sheet"),
    params:
        fingerprint=steps.fingerprint("contact_sheet"),
        command=steps.command("contact_sheet"),
    shell:
        RUN_STEP


rule write_report:
    input:
        steps.inputs("report"),
    output:
        steps.output("report"),
    log:
        steps.log("report"),
    localrule: True
    params:
        fingerprint=steps.fingerprint("report"),
        command=steps.command("report"),
    shell:
        RUN_STEP
