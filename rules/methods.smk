# Local, because compute nodes are often offline.
rule download:
    input:
        steps.inputs("download"),
    output:
        steps.output("download"),
    log:
        steps.log("download"),
    localrule: True
    params:
        fingerprint=steps.fingerprint("download"),
        command=steps.command("download"),
    shell:
        RUN_STEP


rule import_weights:
    input:
        steps.inputs("import_weights"),
    output:
        steps.output("import_weights"),
    log:
        steps.log("import_weights"),
    params:
        fingerprint=steps.fingerprint("import_weights"),
        command=steps.command("import_weights"),
    shell:
        RUN_STEP


rule train:
    input:
        steps.inputs("train"),
    output:
        multiext(
            steps.output("train").removesuffix(".safetensors"), ".safetensors", ".curve.parquet"
        ),
    log:
        steps.log("train"),
    threads: steps.settings.compute.threads
    params:
        fingerprint=steps.fingerprint("train"),
        command=steps.command("train"),
    shell:
        RUN_STEP


rule predict:
    input:
        steps.inputs("predict"),
    output:
        steps.output("predict"),
    log:
        steps.log("predict"),
    threads: steps.settings.compute.threads
    params:
        fingerprint=steps.fingerprint("predict"),
        command=steps.command("predict"),
    shell:
        RUN_STEP


rule embed:
    input:
        steps.inputs("embed"),
    output:
        steps.output("embed"),
    log:
        steps.log("embed"),
    threads: steps.settings.compute.threads
    params:
        fingerprint=steps.fingerprint("embed"),
        command=steps.command("embed"),
    shell:
        RUN_STEP


rule apply:
    input:
        steps.inputs("apply"),
    output:
        steps.output("apply"),
    log:
        steps.log("apply"),
    params:
        fingerprint=steps.fingerprint("apply"),
        command=steps.command("apply"),
    shell:
        RUN_STEP
