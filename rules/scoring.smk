rule windows:
    input:
        steps.inputs("windows"),
    output:
        steps.output("windows"),
    log:
        steps.log("windows"),
    params:
        fingerprint=steps.fingerprint("windows"),
        command=steps.command("windows"),
    shell:
        RUN_STEP


rule score:
    input:
        steps.inputs("score"),
    output:
        steps.output("score"),
    log:
        steps.log("score"),
    params:
        fingerprint=steps.fingerprint("score"),
        command=steps.command("score"),
    shell:
        RUN_STEP


rule audit:
    input:
        steps.inputs("audit"),
    output:
        steps.output("audit"),
    log:
        steps.log("audit"),
    params:
        fingerprint=steps.fingerprint("audit"),
        command=steps.command("audit"),
    shell:
        RUN_STEP


rule census:
    input:
        steps.inputs("census"),
    output:
        steps.output("census"),
    log:
        steps.log("census"),
    params:
        fingerprint=steps.fingerprint("census"),
        command=steps.command("census"),
    shell:
        RUN_STEP


rule cost:
    input:
        steps.inputs("cost"),
    output:
        steps.output("cost"),
    log:
        steps.log("cost"),
    threads: steps.settings.compute.threads
    params:
        fingerprint=steps.fingerprint("cost"),
        command=steps.command("cost"),
    shell:
        RUN_STEP
