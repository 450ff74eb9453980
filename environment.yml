# micromamba create -f environment.yml, or conda env create -f environment.yml, from this folder.
name: knowable
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - -c requirements.lock
      - -e .
