PYTHON ?= python$(shell cat .python-version)
CORES ?= all
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test test-deployment test-slow smoke learning-check hiba-study studies bench lint docs install

# The table is always rebuilt, so that a second run prints it too.
demo: $(INSTALLED)
	$(BIN)/snakemake --cores $(CORES) --forcerun table

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile

test-deployment: $(INSTALLED)
	$(BIN)/pytest -m deployment --numprocesses 2 --dist loadfile

test-slow: $(INSTALLED)
	$(BIN)/pytest -m slow

smoke: $(INSTALLED)
	$(BIN)/snakemake everything --cores $(CORES) --configfile config/smoke.yaml

learning-check: $(INSTALLED)
	$(BIN)/snakemake learning_check --cores $(CORES) --configfile config/learning_check.yaml

hiba-study: $(INSTALLED)
	$(BIN)/snakemake hiba_study --cores $(CORES) --configfile config/hiba_study.yaml

studies: $(INSTALLED)
	$(BIN)/snakemake studies --cores $(CORES) --configfile config/studies.yaml
	$(BIN)/snakemake own_method --cores $(CORES) --configfile config/studies.yaml config/own_method.yaml

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks $(if $(TOOLBOX),--toolbox "$(TOOLBOX)") \
		$(if $(TOOLBOX_PACKAGES),--toolbox-packages "$(TOOLBOX_PACKAGES)") $(ROWS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules

docs: $(INSTALLED)
	$(BIN)/python docs/generate.py

install: $(INSTALLED)

$(INSTALLED): envs/requirements.txt envs/trackers.txt pyproject.toml
	@command -v "$(PYTHON)" >/dev/null || { echo "vitalflow needs $(PYTHON): make PYTHON=/path/to/it"; exit 1; }
	test -x $(BIN)/python || "$(PYTHON)" -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement envs/requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --requirement envs/trackers.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m vitalflow.video.mesh_weights
	touch $@
