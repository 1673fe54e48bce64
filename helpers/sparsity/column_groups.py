"""Trace each column that a fitted transformer makes back to the columns it came from."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    KBinsDiscretizer,
    OneHotEncoder,
    PolynomialFeatures,
    SplineTransformer,
)
from sklearn.utils.validation import check_is_fitted

# For each column, the positions of the original columns that went into it.
Sources = list[frozenset[int]]


def groups_from(transformer: Any) -> np.ndarray:
    """Label each output column of a fitted transformer with the input column it came from.

    All the dummies, powers, splines or bins of one variable get one label, to pass as `groups`.
    A product of variables gets a label such as ``"age:weight"``, and a constant column ``"1"``.
    The columns of an array are called ``"x0"``, ``"x1"``, ...

    Examples
    --------
    >>> table = pd.DataFrame({"size": ["S", "M", "L"], "sale": ["no", "yes", "no"]})
    >>> groups_from(OneHotEncoder(drop="first").fit(table)).tolist()
    ['size', 'size', 'sale']
    """
    if hasattr(transformer, "predict") or not hasattr(transformer, "transform"):
        raise ValueError(
            f"transformer must be a fitted transformer, not {transformer!r:.60}. "
            "For a pipeline that ends in a model, pass pipeline[:-1]."
        )
    check_is_fitted(transformer)
    names = _input_names(transformer)
    sources = _trace(transformer, [frozenset([j]) for j in range(len(names))])
    return np.array([":".join(names[j] for j in sorted(source)) or "1" for source in sources])


def _trace(step: Any, inputs: Sources) -> Sources:
    """Return the sources of a step's output columns, given those of its input columns."""
    if step is None or step == "passthrough":
        return inputs
    if step == "drop" or not inputs:
        return []
    if isinstance(step, Pipeline):
        for _, inner in step.steps:
            inputs = _trace(inner, inputs)
        return inputs
    if isinstance(step, FeatureUnion):
        return [source for _, inner in step.transformer_list for source in _trace(inner, inputs)]
    if isinstance(step, ColumnTransformer):
        return _trace_parts(step, inputs)
    if isinstance(step, PolynomialFeatures):
        return [frozenset().union(*(inputs[j] for j in row.nonzero()[0])) for row in step.powers_]
    if isinstance(step, FunctionTransformer) and step.func is None:
        return inputs
    return [inputs[j] for j in _parents(step)]


def _trace_parts(step: ColumnTransformer, inputs: Sources) -> Sources:
    positions = pd.Series(range(len(inputs)), index=_input_names(step))
    outputs: Sources = []
    for name, inner, columns in step.transformers_:
        span = step.output_indices_[name]
        if span.start == span.stop:
            continue
        keys = [columns.start, columns.stop] if isinstance(columns, slice) else np.ravel(columns)
        by_name = any(isinstance(key, str) for key in keys)
        picked = (positions.loc if by_name else positions.to_numpy())[columns]
        sources = [inputs[j] for j in np.ravel(picked)]
        if len(sources) == 1:  # whatever the step does, there is only one place to come from
            outputs += sources * (span.stop - span.start)
        else:
            outputs += _trace(inner, sources)
    return outputs


def _parents(step: Any) -> np.ndarray:
    """Return, for each output column, the position of the one input column that made it."""
    if isinstance(step, OneHotEncoder):
        widths = _dummy_counts(step)
    elif isinstance(step, SplineTransformer):
        widths = np.full(step.n_features_in_, step.n_features_out_ // step.n_features_in_)
    elif isinstance(step, KBinsDiscretizer) and step.encode != "ordinal":
        widths = step.n_bins_
    else:
        return _parents_by_name(step)
    return np.arange(len(widths)).repeat(widths)


def _dummy_counts(encoder: OneHotEncoder) -> np.ndarray:
    # Counted, since the names are ambiguous: "a_b_c" may come from column "a" or column "a_b".
    counts = np.array([len(categories) for categories in encoder.categories_])
    for j, rare in enumerate(getattr(encoder, "infrequent_categories_", [])):
        if rare is not None:
            counts[j] -= len(rare) - 1  # they share one column
    if encoder.drop_idx_ is not None:
        counts -= [dropped is not None for dropped in encoder.drop_idx_]
    return counts


def _parents_by_name(step: Any) -> np.ndarray:
    if hasattr(step, "get_feature_names_out"):
        names = _input_names(step)
        positions = {f"missingindicator_{name}": j for j, name in enumerate(names)}
        positions |= {name: j for j, name in enumerate(names)}
        outputs = step.get_feature_names_out(names)
        if all(name in positions for name in outputs):
            return np.array([positions[name] for name in outputs], dtype=int)
    raise ValueError(
        f"transformer holds a {type(step).__name__}, whose output columns cannot each be traced "
        "to an input column. Write groups by hand, or give a FunctionTransformer "
        "feature_names_out='one-to-one'."
    )


def _input_names(step: Any) -> list[str]:
    if isinstance(step, Pipeline):
        return _input_names(next(s for _, s in step.steps if s not in (None, "passthrough")))
    if hasattr(step, "feature_names_in_"):
        return list(step.feature_names_in_)
    return [f"x{j}" for j in range(getattr(step, "n_features_in_", 0))]
