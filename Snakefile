from vitalflow.experiment.workflow import Steps

steps = Steps(config, workflow)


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


# The first rule is the default target. `default_target` would also claim an importer's.
rule default:
    input:
        steps.table_files(steps.experiment.default_table),


include: "rules/data.smk"
include: "rules/methods.smk"
include: "rules/scoring.smk"
include: "rules/studies.smk"
include: "rules/reporting.smk"
include: "rules/targets.smk"


onstart:
    steps.start(logger)


onsuccess:
    steps.show()
