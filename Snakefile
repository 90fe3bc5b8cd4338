from vitalflow.experiment.workflow import Steps

steps = Steps(config)

# A step's progress and errors go both to the terminal and to its log.
RUN_STEP = "{params.command} 2>&1 | tee {log:q} >&2"


wildcard_constraints:
    dataset="[^/]+",
    subject="[^/]+",
    camera="rgb|nir",
    medium="video|radar",
    stmap="[^/]+",
    method="[^/]+",
    variant="[^/]+",
    modality="[^/]+",
    train_set="[^/]+",
    test_set="[^/]+",
    protocol="[^/]+",
    reference="[^/]+",
    weights="[^/]+",
    table="[^/]+",
    audit="[^/]+",
    figure="[^/]+",
    division="[a-z]+",
    seed=r"\d+",


rule default:
    default_target: True
    input:
        steps.table_files("table2"),


include: "rules/data.smk"
include: "rules/methods.smk"
include: "rules/scoring.smk"
include: "rules/reporting.smk"
include: "rules/targets.smk"


onstart:
    steps.start(logger)


onsuccess:
    steps.show(workflow.dag_settings.targets or ["table2"])
