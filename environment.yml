# conda env create -f environment.yml && conda activate co2cast && snakemake
name: co2cast
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - quarto=1.9.38
  - pip
  - pip: # Snakemake is not on conda-forge
      - --constraint requirements.txt
      - --editable .
