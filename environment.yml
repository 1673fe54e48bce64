# From the root of a clone:  conda env create -f environment.yml
name: judging-models
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - babel>=2.14
  - filelock>=3.12
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jinja2>=3.1
  - joblib>=1.4
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - markdown-it-py>=3
  - matplotlib-base>=3.10
  - mdit-py-plugins>=0.4
  - nbclient>=0.10
  - nbformat>=5.10
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=3.0
  - pillow>=11
  - psutil>=6
  - scikit-learn>=1.9
  - scipy>=1.15
  - tqdm>=4.66
  - webencodings>=0.5
  - hypothesis>=6.120
  - nbval>=0.11
  - pytest>=8.3
  - pytest-xdist>=3.6
  - threadpoolctl>=3.5
  - pip
  - pip:
      - jupyterlab-language-pack-zh-cn>=4.4
      - --editable .
