rule simulate:
    input:
        steps.inputs("simulate"),
    output:
        directory(steps.output("simulate")),
    log:
        steps.log("simulate"),
    params:
        fingerprint=steps.fingerprint("simulate"),
        command=steps.command("simulate"),
    shell:
        RUN_STEP


rule prepare_video:
    input:
        steps.inputs("prepare_video"),
    output:
        directory(steps.output("prepare_video")),
    log:
        steps.log("prepare_video"),
    params:
        fingerprint=steps.fingerprint("prepare_video"),
        command=steps.command("prepare_video"),
    shell:
        RUN_STEP


rule prepare_radar:
    input:
        steps.inputs("prepare_radar"),
    output:
        directory(steps.output("prepare_radar")),
    log:
        steps.log("prepare_radar"),
    params:
        fingerprint=steps.fingerprint("prepare_radar"),
        command=steps.command("prepare_radar"),
    shell:
        RUN_STEP


rule stmap:
    input:
        steps.inputs("stmap"),
    output:
        directory(steps.output("stmap")),
    log:
        steps.log("stmap"),
    params:
        fingerprint=steps.fingerprint("stmap"),
        command=steps.command("stmap"),
    shell:
        RUN_STEP


rule reference:
    input:
        steps.inputs("reference"),
    output:
        steps.output("reference"),
    log:
        steps.log("reference"),
    params:
        fingerprint=steps.fingerprint("reference"),
        command=steps.command("reference"),
    shell:
        RUN_STEP


rule split:
    input:
        steps.inputs("split"),
    output:
        steps.output("split"),
    log:
        steps.log("split"),
    localrule: True
    params:
        fingerprint=steps.fingerprint("split"),
        command=steps.command("split"),
    shell:
        RUN_STEP


rule bundle:
    input:
        steps.bundles.members,
    output:
        touch(steps.output("bundle")),
    localrule: True
