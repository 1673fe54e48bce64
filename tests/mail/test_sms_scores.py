"""The stored scores of the language models agree with the messages and the prompts."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import roc_auc_score

from helpers.datasets import load_sms, load_sms_prompts, load_sms_scores


def test_each_model_has_a_score_for_every_prompt_and_message():
    scores, prompts = load_sms_scores(), load_sms_prompts()
    assert scores.shape == (1000, 24)
    assert list(scores) == [f"{size} {n}" for size in ("small", "base") for n in prompts.index]
    assert np.isfinite(scores.to_numpy()).all()
    assert not scores.T.duplicated().any()
    assert prompts.is_unique
    assert (prompts.str.count("{message}") == 1).all()


def test_the_rows_are_250_spams_and_750_good_messages_with_no_near_copies():
    sms = load_sms().loc[load_sms_scores().index]
    assert sms["is_spam"].value_counts().to_dict() == {0: 750, 1: 250}
    has_word = CountVectorizer(binary=True).fit_transform(sms["text"])
    in_both = (has_word @ has_word.T).toarray()
    in_either = in_both.diagonal()[:, None] + in_both.diagonal() - in_both
    assert not np.tril(2 * in_both >= in_either, k=-1).any()


def test_the_scores_belong_to_their_messages():
    scores = load_sms_scores()
    is_spam = load_sms().loc[scores.index, "is_spam"]
    assert roc_auc_score(is_spam, scores.mean(axis=1)) > 0.8  # rows out of order would give 0.5
