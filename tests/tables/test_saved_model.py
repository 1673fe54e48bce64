"""A model that lesson 14 saved in release 0.2.0 still loads, and predicts what it did then.

`saved_0.2.0` holds that lesson's files, made with scikit-learn 1.9 from invented flats. Never
edit them.
"""

import warnings
from pathlib import Path
from unittest.mock import MagicMock

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
from joblib.numpy_pickle import NumpyUnpickler
from sklearn.exceptions import InconsistentVersionWarning

SAVED = Path(__file__).with_name("saved_0.2.0")
pytestmark = pytest.mark.parametrize("name", ["classifier", "regression"])


def written(name):
    text = {"code": str, "floor": str}
    path = SAVED / f"{name}_predictions.csv"
    return pd.read_csv(path, index_col="line", dtype=text, keep_default_na=False, na_values="")


class Ignored:
    __init__ = __setstate__ = MagicMock(return_value=None)


def test_the_reader_gives_the_model_the_same_rows_under_any_scikit_learn(name, monkeypatch):
    find = NumpyUnpickler.find_class

    def without_scikit_learn(self, module, name):
        return Ignored if module.startswith("sklearn") else find(self, module, name)

    monkeypatch.setattr(NumpyUnpickler, "find_class", without_scikit_learn)
    *_, reader = joblib.load(SAVED / f"{name}.joblib")
    new = reader.read(SAVED / "new.csv")
    assert new.to_csv() == written(name).loc[:, :"age"].to_csv()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_the_predictions_are_the_same_or_scikit_learn_objects_to_the_version(name):
    """The lesson asks for the version that saved the model. No other may load it in silence."""
    if not sklearn.__version__.startswith("1.9."):
        objections = (InconsistentVersionWarning, ImportError, AttributeError)
        with (
            warnings.catch_warnings(action="error", category=InconsistentVersionWarning),
            pytest.raises(objections, match=r"sklearn|scikit-learn"),
        ):
            joblib.load(SAVED / f"{name}.joblib")
        return
    model, threshold, classes, reader = joblib.load(SAVED / f"{name}.joblib")
    new, then = reader.read(SAVED / "new.csv"), written(name)
    if name == "regression":
        np.testing.assert_allclose(model.predict(new), then["prediction"])
    else:
        scores = model.predict_proba(new)[:, 1]
        np.testing.assert_allclose(scores, then["probability"])
        assert np.where(scores >= threshold, *classes[::-1]).tolist() == then["prediction"].tolist()
