"""The only part of `course` that runs inside the sandbox. It judges nothing."""

#: What most notebooks import, each as a package and one of its modules.
LIBRARIES = (
    *("numpy.random", "pandas.core", "scipy.stats", "matplotlib.pyplot", "IPython.core"),
    *("sklearn.compose", "sklearn.datasets", "sklearn.linear_model", "sklearn.pipeline"),
    "ipywidgets.widgets",
)
