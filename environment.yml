# From this folder: micromamba create -f environment.yml   (or conda env create)
name: mytorch-course
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - numpy>=2.2.5
  - packaging>=23
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbgrader>=0.9.5
  - pip
  - pip:
      - -e .[instructor]
