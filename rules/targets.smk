for target, files in steps.targets().items():

    rule:
        name:
            target
        input:
            files,
