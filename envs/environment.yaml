# For `--sdm conda`. Snakemake copies this file elsewhere, so it cannot refer to requirements.txt;
# a test keeps the pins equal. environment.post-deploy.sh adds face-alignment.
name: vitalflow
channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  - pip:
      - ai-edge-litert==2.5.1
      - av==19.2.0
      - decord==0.6.0; platform_machine == "x86_64" or platform_machine == "AMD64"
      - einops==0.8.2
      - h5py==3.16.0
      - huggingface_hub==2.10.0
      - Jinja2==3.1.6
      - matplotlib==3.11.2
      - neurokit2==0.3.0
      - numba==0.68.1
      - numpy==2.5.5
      - opencv-python-headless==5.1.0.95
      - pandas==3.1.2
      - pillow==13.1.0
      - platformdirs==4.16.0
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - python-dateutil==4.0.0
      - PyYAML==6.0.5
      - rich==15.0.0
      - safetensors==0.8.0
      - scikit-image==0.26.0
      - scipy==1.18.1
      - torch==2.16.0
      - tqdm==4.70.2
      - typer==0.37.1
      - xxhash==4.1.0
