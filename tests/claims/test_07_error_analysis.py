"""Lesson 07's claims, on deals of the folds that the lesson does not show."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from helpers.mail import MailWarning
from support.mail import message, saved
from support.notebooks import NOTEBOOKS, cells, definitions, read

lesson = definitions("07")


@pytest.fixture(scope="module")
def corpus():
    mail = lesson.load_spam().query("split != 'test'")
    documents = mail["subject"] + "\n" + mail["text"]
    words, tokens = (
        lesson.CountVectorizer(analyzer=analyzer, dtype=float).fit_transform(documents)
        for analyzer in (lesson.words, lesson.words_and_marks)
    )
    return SimpleNamespace(
        mail=mail,
        documents=documents,
        y=mail["is_spam"].to_numpy(),
        clusters=mail["cluster"].to_numpy(),
        words=words,
        tokens=tokens,
    )


def test_the_final_model_makes_a_third_fewer_errors(corpus):
    y, shares_saved = corpus.y, []
    for seed in range(10, 14):
        folds = np.random.default_rng(seed).integers(5, size=len(y) * 2)[corpus.clusters]
        before = lesson.out_of_fold(lesson.BASELINE, corpus.words, y, folds)
        after = lesson.out_of_fold(lesson.IMPROVED, corpus.tokens, y, folds)
        assert lesson.paired_interval(y, before, after, groups=corpus.clusters).low > 0
        shares_saved.append(1 - np.sum(after != y) / np.sum(before != y))
    assert np.mean(shares_saved) > 1 / 3


def test_the_labelled_mails_are_the_baselines_mistakes(corpus):
    predicted = lesson.out_of_fold(lesson.BASELINE, corpus.words, corpus.y, corpus.clusters % 5)
    assert set(corpus.mail.index[predicted != corpus.y]) == set(
        lesson.load_spam_error_kinds().index
    )


def test_counting_once_leaks_no_vocabulary(corpus):
    train, held_out = slice(0, None, 10), slice(5, None, 50)
    shortcut = lesson.clone(lesson.IMPROVED).fit(corpus.tokens[train], corpus.y[train])
    from_text = lesson.make_pipeline(
        TfidfVectorizer(analyzer=lesson.words_and_marks, sublinear_tf=True),
        lesson.clone(lesson.IMPROVED[-1]),
    ).fit(corpus.documents.iloc[train], corpus.y[train])
    assert shortcut.decision_function(corpus.tokens[held_out]) == pytest.approx(
        from_text.decision_function(corpus.documents.iloc[held_out]), abs=1e-3
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_collapse_in_time_comes_from_the_feeds(corpus, seed):
    y = corpus.y
    position = np.arange(len(y)) / len(y)
    past = (position < 0.6) & (np.random.default_rng(seed).random(len(y)) < 0.8)
    blocked = lesson.clone(lesson.BASELINE).fit(corpus.words[past], y[past]).predict(corpus.words)
    good_late, is_feed = (position >= 0.8) & (y == 0), corpus.mail["source"] == "news feed"
    assert blocked[good_late & is_feed].mean() > 0.3
    assert blocked[good_late & ~is_feed].mean() < 0.06


def test_seven_copies_are_one_piece_of_evidence():
    y, before = np.zeros(500, dtype=int), (np.arange(500) < 7).astype(int)
    singles = np.arange(500)
    assert lesson.cluster_bootstrap(y, before, y, singles)[0] > 0
    assert lesson.cluster_bootstrap(y, before, y, np.maximum(singles, 6))[0] == 0


def score_own_mail(corpus, pasted):
    """Run the cells for own mail with a path pasted in, and a filter fitted on a little mail."""
    *_, reading, scoring, _quiz = cells(read(NOTEBOOKS / "07_error_analysis.ipynb"), "code")
    vectoriser = lesson.CountVectorizer(analyzer=lesson.words_and_marks)
    counts = vectoriser.fit_transform(corpus.documents.iloc[::100])
    given = {"vectoriser": vectoriser, "token_counts": counts, "y": corpus.y[::100]}
    namespace = vars(lesson) | given
    exec(reading.source.replace('"""\n\n"""', f'"""\n{pasted}\n"""'), namespace)
    exec(scoring.source, namespace)
    return namespace["highest"]


@pytest.mark.parametrize(
    "pasted", [r"C:\Users\new\inbox.mbox", r'"C:\Users\new"', "C:\\Users\\new\\"]
)
def test_a_windows_path_reaches_the_reader_as_it_was_pasted(corpus, pasted):
    with pytest.raises(FileNotFoundError, match=r"path 'C:\\Users\\new"):
        score_own_mail(corpus, pasted)


def test_a_mail_with_no_text_gets_a_reason_in_full_and_no_score(corpus, tmp_path, capsys):
    blank = saved(tmp_path, message(b""), "a.eml")
    assert score_own_mail(corpus, blank).empty
    assert "mail 0 (a.eml): it has no text" in capsys.readouterr().out

    saved(tmp_path, b"\xd0\xcf\x11\xe0", "b.msg")
    saved(tmp_path, message(), "c.eml")
    with pytest.warns(MailWarning):
        assert score_own_mail(corpus, tmp_path).index.tolist() == [2]
    assert "Office file. Save the mail as .eml" in capsys.readouterr().out
