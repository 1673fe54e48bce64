"""Lab 3: a filter for text messages."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy import ndarray
from numpy.random import Generator
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline

from _labels import are_swapped
from _slips import NO_X, X_FOR_Y, fold_slips, loop_slips, moved, reshaped
from helpers.homework.drawings import Drawing, labels_of
from helpers.homework.model import Arguments, Exercise, Mistake
from helpers.logistic import penalty_setting

Messages = list[list[str]]
Tokenise = Callable[[str], list[str]]

WORDS = ["win", "u", "now", "call", "ok", "free", "home", "txt", "prize", "later", "cash"]


def _messages(rng: Generator, size: int, count: int) -> Messages:
    words = WORDS[: 3 + 2 * size]
    return [rng.choice(words, rng.integers(2, 4 + size)).tolist() for _ in range(count)]


def _labels(rng: Generator, n: int) -> ndarray:
    return rng.permutation(np.arange(n) < rng.integers(2, n - 1)).astype(int)


def split_words(text: str) -> list[str]:
    return [word for word in re.split("[^a-z0-9]", text.lower()) if word != ""]


def _text(rng: Generator, size: int) -> Arguments:
    words = rng.choice([*WORDS, "WIN", "Call", "2", "150p"], 2 + size)
    gaps = rng.choice([" ", " ", ", ", "! ", "..."], len(words) - 1)
    return ("".join(word + gap for word, gap in zip(words, [*gaps, ""], strict=True)),)


def _finding(pattern: str) -> Tokenise:
    return lambda text: re.findall(pattern, text.lower())


SPLIT_WORDS = Exercise(
    split_words,
    _text,
    lesson="06",
    example=("WIN £100, u win!",),
    edges={
        "the text has no words": (":-)",),
        "the text is empty": ("",),
        "the text begins or ends with a mark": ("[link] ok?",),
        "a word holds an apostrophe or an underscore": ("I'm at_home",),
        "a letter has an accent": ("Ü at café now",),
    },
    mistakes=[
        Mistake("Capital letters stay capitals in yours.", re.compile("[A-Za-z0-9]+").findall),
        Mistake(
            "Capital letters are lost in yours. Put the text in lower case first.",
            re.compile("[a-z0-9]+").findall,
        ),
        Mistake("You cut only at spaces, so marks stay on the words.", _finding(r"\S+")),
        Mistake("Digits are lost in yours. They belong to words too.", _finding("[a-z]+")),
        Mistake(
            "Each character is a word in yours. A word is a whole sequence.", _finding("[a-z0-9]")
        ),
        Mistake("Words of one character are lost in yours.", _finding("[a-z0-9]{2,}")),
        Mistake("Underscores and accented letters are part of your words.", _finding(r"\w+")),
        Mistake(
            "Accented letters are part of your words. Keep only a to z and digits.",
            _finding(r"[^\W_]+"),
        ),
        Mistake(
            "Yours holds empty strings, as re.split leaves at the ends. Use re.findall.",
            lambda text: re.split("[^a-z0-9]+", text.lower()),
        ),
        Mistake(
            "You delete the marks, which joins the words on their two sides. A mark ends a word.",
            lambda text: re.sub(r"[^a-z0-9\s]", "", text.lower()).split(),
        ),
        Mistake(
            "You keep each word only once. Keep every use, in order.",
            lambda text: list(dict.fromkeys(split_words(text))),
        ),
        Mistake("You part digits from letters. 150p is one word.", _finding("[a-z]+|[0-9]+")),
        Mistake(
            "An apostrophe is part of your words. It ends a word, like any mark.",
            _finding("[a-z0-9']+"),
        ),
        Mistake(
            "The text's last word is lost in yours, unless a mark follows it.",
            _finding("[a-z0-9]+(?=[^a-z0-9])"),
        ),
        Mistake(
            "Your words are sorted. Keep the order of the text.",
            lambda text: sorted(split_words(text)),
        ),
        Mistake(
            "You strip marks only from the ends of a piece. A mark inside it ends a word too.",
            _finding(r"[a-z0-9](?:\S*[a-z0-9])?"),
        ),
        Mistake(
            "Yours holds empty strings, as cutting at each single mark or space leaves. Drop them.",
            lambda text: re.split("[^a-z0-9]", text.lower()),
        ),
    ],
)


def _common(bags: Iterable[Iterable[str]], least: int) -> list[str]:
    counts = Counter(word for bag in bags for word in bag)
    return sorted(word for word, count in counts.items() if count >= least)


def training_vocabulary(messages: Messages, is_train: ndarray, min_messages: int) -> list[str]:
    return _common((set(messages[i]) for i in np.flatnonzero(is_train)), min_messages)


def _split_messages(rng: Generator, size: int) -> Arguments:
    while True:
        n = 2 + 2 * size + int(rng.integers(2))
        given = _messages(rng, size, n), _labels(rng, n) == 1, int(rng.integers(2, 3 + size // 2))
        if training_vocabulary(*given):
            return given


TRAINING_VOCABULARY = Exercise(
    training_vocabulary,
    _split_messages,
    lesson="06",
    example=(
        [["win", "now", "win"], ["call", "now"], ["win", "call"], ["call", "u"]],
        np.array([True, True, False, True]),
        2,
    ),
    edges={
        "no word is common enough": ([["win"], ["ok"], ["ok"]], np.array([True, True, False]), 2),
        "min_messages is 1": ([["win", "now"], ["ok"]], np.array([True, False]), 1),
        "a message has no words": ([["ok"], [], ["ok", "u"]], np.array([True, True, True]), 2),
    },
    mistakes=[
        Mistake(
            "This is a leak: the test messages help to choose your words. Use only the messages "
            "for which is_train is True.",
            lambda messages, is_train, least: _common(map(set, messages), least),
        ),
        Mistake(
            "This is a leak: you choose the words from the test messages. True marks training.",
            lambda messages, is_train, least: training_vocabulary(messages, ~is_train, least),
        ),
        Mistake(
            "You count every use of a word. A message counts once, however often it uses it.",
            lambda messages, is_train, least: _common(
                (messages[i] for i in np.flatnonzero(is_train)), least
            ),
        ),
        Mistake(
            "A word in exactly min_messages messages is left out. The task says at least.",
            lambda messages, is_train, least: training_vocabulary(messages, is_train, least + 1),
        ),
        Mistake(
            "You keep every training word, however rare it is.",
            lambda messages, is_train, least: training_vocabulary(messages, is_train, 1),
        ),
        Mistake(
            "You always ask for 2 messages, whatever min_messages is.",
            lambda messages, is_train, least: training_vocabulary(messages, is_train, 2),
        ),
        Mistake(
            "You keep only the words in exactly min_messages messages. The task says at least.",
            lambda messages, is_train, least: sorted(
                {*training_vocabulary(messages, is_train, least)}
                - {*training_vocabulary(messages, is_train, least + 1)}
            ),
        ),
        Mistake(
            "This is a leak: you take the first messages, not those that is_train marks.",
            lambda messages, is_train, least: _common(map(set, messages[: is_train.sum()]), least),
        ),
        Mistake(
            "This is a leak: your words come from the training messages, but you count them "
            "in all the messages.",
            lambda messages, is_train, least: sorted(
                {*training_vocabulary(messages, is_train, 1)}
                & {*_common(map(set, messages), least)}
            ),
        ),
        Mistake(
            "You keep the rare words and drop the common ones. Turn your comparison round.",
            lambda messages, is_train, least: sorted(
                {*training_vocabulary(messages, is_train, 1)}
                - {*training_vocabulary(messages, is_train, least + 1)}
            ),
        ),
        Mistake(
            "You use True and False as positions in the list, so you read only messages 0 and 1.",
            lambda messages, is_train, least: _common(
                (set(messages[int(i)]) for i in is_train), least
            ),
        ),
    ],
)


def word_matrix(messages: Messages, vocabulary: list[str]) -> ndarray:
    return np.array([[word in bag for word in vocabulary] for bag in map(set, messages)], dtype=int)


def _messages_and_vocabulary(rng: Generator, size: int) -> Arguments:
    vocabulary = rng.choice(WORDS[: 3 + 2 * size], 1 + size + rng.integers(2), replace=False)
    return _messages(rng, size, 1 + size + int(rng.integers(3))), vocabulary.tolist()


WORD_MATRIX = Exercise(
    word_matrix,
    _messages_and_vocabulary,
    lesson="06",
    example=([["win", "win", "cash"], ["call", "now"]], ["now", "win", "call"]),
    edges={
        "a message has no words": ([["win"], [], ["ok"]], ["win", "ok"]),
        "there is only one message": ([["ok", "u"]], ["win", "ok"]),
        "one word is part of another": ([["winter", "you"], ["u"]], ["win", "u", "you"]),
    },
    mistakes=[
        Mistake(
            "You count the uses of a word. An entry is 1 however often the word appears.",
            lambda messages, words: [[each.count(word) for word in words] for each in messages],
        ),
        Mistake(
            "Your rows are words and your columns are messages. It should be the other way round.",
            lambda messages, words: word_matrix(messages, words).T,
        ),
        Mistake(
            "Your columns are in alphabetical order. Keep the order of `vocabulary`.",
            lambda messages, words: word_matrix(messages, sorted(words)),
        ),
        Mistake(
            "Your columns are the words of these messages. On test messages that is a leak: "
            "use the vocabulary that is given.",
            lambda messages, words: word_matrix(messages, _common(messages, 1)),
        ),
        Mistake(
            "You find a word inside a longer word. Look in the list of words, not in a string.",
            lambda messages, words: [[w in " ".join(each) for w in words] for each in messages],
        ),
        Mistake(
            "All your rows are the same. `[row] * n` repeats one list and does not copy it.",
            lambda messages, words: [word_matrix(messages, words).max(axis=0)] * len(messages),
        ),
        *loop_slips(word_matrix),
        reshaped(word_matrix),
        Mistake(
            "Each of your rows keeps the ones of the earlier messages. Start each row afresh.",
            lambda *given: np.maximum.accumulate(word_matrix(*given)),
        ),
        Mistake(
            "Only each message's last word counts in yours. Do later words overwrite the "
            "earlier ones?",
            lambda messages, words: word_matrix([each[-1:] for each in messages], words),
        ),
        Mistake(
            "You stop at each message's first word. Go through all its words.",
            lambda messages, words: word_matrix([each[:1] for each in messages], words),
        ),
        Mistake(
            "You leave out a message that has no words. It needs a row of zeros.",
            lambda messages, words: word_matrix([each for each in messages if each], words),
        ),
    ],
)


def make_filter(tokenise: Tokenise, C: float) -> Pipeline:
    return make_pipeline(
        CountVectorizer(analyzer=tokenise, binary=True, min_df=2),
        LogisticRegression(**penalty_setting(C), solver="newton-cg", tol=1e-8),
    )


def _scores_after_fitting(make_filter: Any, texts: list[str], y: ndarray, C: float) -> ndarray:
    """The check fits make_filter(str.split, C) to texts and y, and asks for each text's score."""
    from helpers.homework.pipelines import usable

    return usable(make_filter(str.split, C)).fit(texts, y).predict_proba(texts)[:, 1]


def _labelled_texts(rng: Generator, size: int) -> Arguments:
    n = 3 + size + int(rng.integers(2))
    while not _common(map(set, messages := _messages(rng, size, n)), 2):
        pass
    return [" ".join(each) for each in messages], _labels(rng, n), float(rng.choice([0.2, 1, 2, 5]))


def _filter_with(**changes: Any) -> Callable[..., Pipeline]:
    return lambda tokenise, C: _quick_filter(
        CountVectorizer(**{"analyzer": tokenise, "binary": True, "min_df": 2} | changes), C
    )


def _quick_filter(vectoriser: CountVectorizer, C: float) -> Pipeline:
    return make_pipeline(vectoriser, LogisticRegression(**penalty_setting(C)))


MAKE_FILTER = Exercise(
    make_filter,
    _labelled_texts,
    probe=_scores_after_fitting,
    tolerance=0.005,  # the default solver stops a little short
    lesson="06",
    edges={
        "`tokenise` keeps capitals": (["WIN u", "WIN", "win u", "win"], np.array([1, 1, 0, 0]), 5.0)
    },
    mistakes=[
        Mistake(
            "Your features count the words. Ask for zeros and ones.", _filter_with(binary=False)
        ),
        Mistake("You keep words that are in only one training text.", _filter_with(min_df=1)),
        Mistake(
            "Your vectoriser cuts the text in its own way. Give it `tokenise` as its analyzer.",
            _filter_with(analyzer="word"),
        ),
        Mistake(
            "Your vectoriser removes the capitals. Give it `tokenise` as its `analyzer`.",
            _filter_with(analyzer=lambda text: text.lower().split()),
        ),
        Mistake(
            "Your model always has C = 1, whatever C is given.",
            lambda tokenise, C: _filter_with()(tokenise, 1),
        ),
        Mistake(
            "Your features are tf-idf values. The task asks for zeros and ones.",
            lambda tokenise, C: _quick_filter(
                TfidfVectorizer(analyzer=tokenise, binary=True, min_df=2), C
            ),
        ),
        Mistake(
            "Your model gets 1/C. Pass C as it is.",
            lambda tokenise, C: _filter_with()(tokenise, 1 / C),
        ),
    ],
)


def scores_out_of_fold(model: Any, texts: ndarray, y: ndarray, folds: ndarray) -> ndarray:
    scores = np.zeros(len(y))
    for held in folds == np.unique(folds)[:, None]:
        scores[held] = clone(model).fit(texts[~held], y[~held]).predict_proba(texts[held])[:, 1]
    return scores


def _with_a_simple_model(scores_out_of_fold: Any, y: ndarray, folds: ndarray) -> ndarray:
    """The check uses a model whose score is the share of spam in the rows it was fitted on."""
    from sklearn.dummy import DummyClassifier

    texts = np.array([f"text {row}" for row in range(len(y))], dtype=object)
    return scores_out_of_fold(DummyClassifier(), texts, y, folds)


def _labels_and_folds(rng: Generator, size: int) -> Arguments:
    k = 3 + size // 2
    while True:
        folds = rng.permutation(np.arange(2 * k + rng.integers(2 * size)) % k)
        y = _labels(rng, len(folds))
        if all(len(set(folds[y == label])) > 1 for label in (0, 1)):
            return y, folds


def _spam_shares(fitted_on: Callable[[ndarray], ndarray]) -> Callable[..., ndarray]:
    """Imitate the check's model, fitted on the rows `fitted_on(held)` in each round."""
    return lambda model, texts, y, folds: np.array([y[fitted_on(folds == k)].mean() for k in folds])


_right_shares = _spam_shares(np.logical_not)

SCORES_OUT_OF_FOLD = Exercise(
    scores_out_of_fold,
    _labels_and_folds,
    probe=_with_a_simple_model,
    lesson="07",
    edges={
        "there are only two folds": (np.array([1, 0, 1, 0, 0]), np.array([0, 0, 1, 1, 1])),
        "a fold holds one message": (np.array([1, 0, 1, 0, 0]), np.array([0, 0, 1, 1, 2])),
    },
    mistakes=[
        Mistake(
            "This is a leak: each message is scored by a model that was fitted on all of them.",
            _spam_shares(np.ones_like),
        ),
        Mistake(
            "This is a leak: a fold is scored by a model fitted on that fold. Fit on the others.",
            _spam_shares(np.copy),
        ),
        Mistake(
            "Those are the probabilities of a good message. Spam is column 1.",
            lambda *given: 1 - _right_shares(*given),
        ),
        Mistake(
            "Those are predictions of 0 and 1. Ask for the probabilities.",
            lambda *given: _right_shares(*given) > 0.5,
        ),
        Mistake(
            "You return both columns of probabilities. Keep only that of spam.",
            lambda *given: np.c_[1 - _right_shares(*given), _right_shares(*given)],
        ),
        Mistake(
            "Your scores come fold by fold. Put each one back in its message's place.",
            lambda *given: _right_shares(*given)[np.argsort(given[-1])],
        ),
        *fold_slips(_right_shares),
    ],
)


def missed_spam(y: ndarray, scores: ndarray) -> ndarray:
    return _by_score((y == 1) & (scores < 0.5), scores)


def _by_score(chosen: ndarray, scores: ndarray) -> ndarray:
    return np.flatnonzero(chosen)[np.argsort(scores[chosen])]


def _scored_messages(rng: Generator, size: int) -> Arguments:
    n = 3 + 2 * size + int(rng.integers(2))
    while True:
        y, scores = _labels(rng, n), rng.choice(np.arange(1, 100, 2), n, replace=False) / 100
        if len(missed := missed_spam(y, scores)) > 1:
            if len(missed) > 2:  # messages with the same words tie
                scores[missed[1]] = scores[missed[0]]
            return y, scores


def _are_the_missed(positions: ndarray, y: ndarray, scores: ndarray) -> bool:
    return sorted(positions) == sorted(missed_spam(y, scores))


def _rise(positions: ndarray, _y: ndarray, scores: ndarray) -> bool:
    return bool(np.all(np.diff(scores[positions.astype(int)]) >= 0))


MISSED_SPAM = Exercise(
    missed_spam,
    _scored_messages,
    rules={
        "The positions in y are those with y = 1 and a score below 0.5.": _are_the_missed,
        "The positions are in the order of their scores, lowest first.": _rise,
    },
    lesson="07",
    example=(np.array([1, 0, 1, 1]), np.array([0.4, 0.2, 0.9, 0.1])),
    edges={
        "a spam scores exactly 0.5": (np.array([1, 1, 0]), np.array([0.5, 0.2, 0.1])),
        "no spam is missed": (np.array([1, 0, 0]), np.array([0.8, 0.6, 0.1])),
    },
    mistakes=[
        Mistake(
            "Your positions are in the order of the table. Put the lowest score first.",
            lambda y, scores: np.sort(missed_spam(y, scores)),
        ),
        Mistake(
            "Spams with equal scores count as one. Return them all.",
            lambda y, s: list({s[row]: row for row in missed_spam(y, s)}.values()),
        ),
        Mistake(
            "You put the highest score first. Begin with the lowest.",
            lambda y, scores: missed_spam(y, scores)[::-1],
        ),
        Mistake(
            "A spam that scores exactly 0.5 is blocked, so it is not missed.",
            lambda y, scores: _by_score((y == 1) & (scores <= 0.5), scores),
        ),
        Mistake(
            "Your positions count among the missed spams only. Give their positions in y.",
            lambda y, scores: np.argsort(scores[(y == 1) & (scores < 0.5)]),
        ),
        Mistake(
            "You include the good messages that were blocked.",
            lambda y, scores: _by_score(y != (scores >= 0.5), scores),
        ),
        Mistake(
            "You include the spams that were blocked.", lambda y, scores: _by_score(y == 1, scores)
        ),
        Mistake(
            "You include the good messages that were let through.",
            lambda y, scores: _by_score(scores < 0.5, scores),
        ),
        Mistake(
            "Those are the scores. Return the positions.",
            lambda y, scores: scores[missed_spam(y, scores)],
        ),
        Mistake(
            "Those are the good messages that were blocked. A missed spam has y = 1.",
            lambda y, scores: _by_score((y == 0) & (scores >= 0.5), scores),
        ),
        Mistake(
            "Those are the spams that were blocked. A missed one scores below 0.5.",
            lambda y, scores: _by_score((y == 1) & (scores >= 0.5), scores),
        ),
        Mistake(
            "Those are the good messages that were let through. Spam has y = 1.",
            lambda y, scores: _by_score((y == 0) & (scores < 0.5), scores),
        ),
        Mistake(
            "Your positions count among the spams only. Give their positions in y.",
            lambda y, scores: missed_spam(y[y == 1], scores[y == 1]),
        ),
        Mistake(
            "That is a mask of True and False. Return the positions that it picks.",
            lambda y, scores: (y == 1) & (scores < 0.5),
        ),
        Mistake(
            "You sort by the scores of the table's first rows. Sort by the missed spams' own "
            "scores.",
            lambda y, scores: (rows := np.sort(missed_spam(y, scores)))[
                scores[: len(rows)].argsort()
            ],
        ),
        Mistake(
            "Your positions count in the sorted table. Give their positions in y.",
            lambda y, scores: missed_spam(y[scores.argsort()], np.sort(scores)),
        ),
        Mistake(
            "You sort the order of all the rows, but pick from it with a mask in the table's "
            "order.",
            lambda y, scores: scores.argsort()[(y == 1) & (scores < 0.5)],
        ),
    ],
)


def _signs(text: str, digits: str = "[0-9][0-9]", pound: str = "£") -> set[str]:
    patterns = {"<digits>": digits, "<pound>": pound}
    return {sign for sign, pattern in patterns.items() if re.search(pattern, text)}


def signs_of(text: str) -> set[str]:
    found = {"<digits>": re.search("[0-9][0-9]", text), "<pound>": "£" in text}
    return {sign for sign, is_there in found.items() if is_there}


def _text_with_prices(rng: Generator, size: int) -> Arguments:
    number, pound = f"{rng.integers(10, 10 ** (size + 1))}p", f"£{rng.integers(1, 10)}"
    extras = [[number], [pound], [number, pound]][rng.integers(3)]
    return (" ".join([*rng.choice(WORDS, size), *extras, str(rng.choice(WORDS))]),)


SIGNS_OF = Exercise(
    signs_of,
    _text_with_prices,
    lesson="07",
    example=("Win £5, only 150p",),
    edges={
        "the text has neither sign": ("ok see u later",),
        "the text is empty": ("",),
        "two digits are not side by side": ("got 2 go 4 tea at 1.5",),
        "the two digits come first": ("18 only",),
        "the two digits come last": ("age 16",),
        "a sign occurs twice": ("£10 or £20",),
    },
    mistakes=[
        Mistake(
            'One digit is enough for "<digits>" in yours. It needs two side by side.',
            lambda text: _signs(text, digits="[0-9]"),
        ),
        Mistake(
            'Any two digits give "<digits>" in yours. They must be side by side.',
            lambda text: _signs(text, digits="[0-9].*[0-9]"),
        ),
        Mistake(
            "You look for digits only at the start, as re.match does. Use re.search.",
            lambda text: _signs(text, digits="^[0-9][0-9]"),
        ),
        Mistake(
            "You find only numbers that stand alone. The digits of 150p count too.",
            lambda text: _signs(text, digits=r"(?<!\S)[0-9]{2,}(?!\S)"),
        ),
        Mistake(
            "You never give both signs. Test for each one by itself.",
            lambda text: sorted(signs_of(text))[:1],
        ),
        Mistake(
            "You return the words too. Return only the signs.",
            lambda text: split_words(text) + sorted(signs_of(text)),
        ),
        Mistake(
            "You look only at the start of the text, as re.match does. A sign may be anywhere.",
            lambda text: _signs(text, "^[0-9][0-9]", "^£"),
        ),
        Mistake(
            "You never give both signs. Test for each one by itself.",
            lambda text: sorted(signs_of(text))[-1:],
        ),
        Mistake(
            "You ask for three digits side by side. Two are enough.",
            lambda text: _signs(text, digits="[0-9]{3}"),
        ),
        Mistake(
            "You miss a £ that is joined to a number. Look in the whole text, not in its words.",
            lambda text: _signs(text, pound=r"(?<!\S)£(?!\S)"),
        ),
    ],
)


def draw_mistakes(ax: Axes, Cs: ndarray, blocked: ndarray, missed: ndarray) -> None:
    ax.plot(Cs, blocked, "o-", label="good messages blocked")
    ax.plot(Cs, missed, "o-", label="spams let through")
    ax.set(xscale="log", xlabel="C", ylabel="mistakes out of fold")
    ax.set_ylim(bottom=0)
    ax.legend()


def _drawing(draw_mistakes: Any, Cs: ndarray, blocked: ndarray, missed: ndarray) -> Drawing:
    """The check calls it on empty axes, and looks at what is drawn there."""
    from helpers.homework.drawings import drawn_by

    return drawn_by(lambda ax: draw_mistakes(ax, Cs, blocked, missed))


def _counts_by_penalty(rng: Generator, size: int) -> Arguments:
    k = 2 + size
    Cs = 10.0 ** (np.arange(k) - rng.integers(2))
    return Cs, rng.integers(1, 10, k), rng.integers(10, 60, k)


def _names_its_own_count(drawing: Drawing, Cs: ndarray, blocked: ndarray, missed: ndarray) -> bool:
    first, second = (" ".join(labels_of(drawing, Cs, counts)) for counts in (blocked, missed))
    return not are_swapped(blocked=first, missed=second)


def _then(**settings: object) -> Callable[..., object]:
    def draw(ax: Axes, *given: ndarray) -> None:
        draw_mistakes(ax, *given)
        ax.set(**settings)

    return draw


DRAW_MISTAKES = Exercise(
    draw_mistakes,
    _counts_by_penalty,
    probe=_drawing,
    lesson="04",
    edges={"a count is 0": (np.array([0.1, 1, 10]), np.array([0, 0, 2]), np.array([9, 5, 4]))},
    rules={
        "`ax` shows `blocked` against `Cs`.": lambda d, *given: labels_of(d, *given[:2]),
        "`ax` shows `missed` against `Cs`.": lambda d, *given: labels_of(d, *given[::2]),
        "The horizontal axis is logarithmic.": lambda d, *_: d["xscale"] == "log",
        "The vertical axis starts at 0.": lambda d, *_: d["ylim"][0] == 0,
        "The vertical axis reaches the largest count, so set its limit after drawing.": (
            lambda d, Cs, *counts: d["ylim"][1] >= np.max(counts)
        ),
        "Both axes have a label.": lambda d, *_: d["xlabel"] and d["ylabel"],
        "A legend gives the two lines different names.": lambda d, *_: len(set(d["legend"])) >= 2,
        "Each line's label names its own count, not the other line's.": _names_its_own_count,
    },
    mistakes=[
        Mistake(
            "The values of C grow by a factor, so they need a logarithmic axis.",
            _then(xscale="linear"),
        ),
        Mistake(
            "Your vertical axis ends too low. `set_ylim` fixes both ends, so call it after "
            "drawing, and give it only `bottom`.",
            _then(ylim=(0, 1)),
        ),
        moved(
            NO_X,
            draw_mistakes,
            lambda Cs, *counts: {i: (range(len(Cs)), counts[i]) for i in (0, 1)},
        ),
        moved(X_FOR_Y, draw_mistakes, lambda Cs, *counts: {i: (counts[i], Cs) for i in (0, 1)}),
    ],
)


def _two_counts(y: ndarray, predicted: ndarray) -> tuple[int, int]:
    return int(np.sum(predicted > y)), int(np.sum(predicted < y))


def mistakes_on_test(model: Any, texts: ndarray, y: ndarray, is_train: ndarray) -> tuple[int, int]:
    fitted = clone(model).fit(texts[is_train], y[is_train])
    return _two_counts(y[~is_train], fitted.predict(texts[~is_train]))


def _with_a_memory(mistakes_on_test: Any, texts: list[str], y: ndarray, is_train: ndarray) -> Any:
    """The check uses a model that blocks a text only if it was fitted on that text as spam."""
    from sklearn.base import BaseEstimator

    class Memory(BaseEstimator):
        def fit(self, texts: Any, y: Any) -> Any:
            self.spam_ = {text for text, label in zip(texts, y, strict=True) if label}
            return self

        def predict(self, texts: Any) -> Any:
            return np.array([text in self.spam_ for text in texts], dtype=int)

        def predict_proba(self, texts: Any) -> Any:
            return np.eye(2)[self.predict(texts)]

    return mistakes_on_test(Memory(), np.array(texts, dtype=object), y, is_train)


def _split_texts(rng: Generator, size: int) -> Arguments:
    n = 4 + 3 * size + int(rng.integers(2))
    while True:
        texts = rng.choice(WORDS[: 2 + size], n).tolist()
        given = texts, _labels(rng, n), _labels(rng, n) == 1
        if all(_with_a_memory(mistakes_on_test, *given)):
            return given


def _fit_and_count(rows: Callable[[ndarray], tuple[ndarray, ndarray]]) -> Callable[..., object]:
    def count(model: Any, texts: ndarray, y: ndarray, is_train: ndarray) -> object:
        fit, score = rows(is_train)
        return _two_counts(y[score], model.fit(texts[fit], y[fit]).predict(texts[score]))

    return count


MISTAKES_ON_TEST = Exercise(
    mistakes_on_test,
    _split_texts,
    probe=_with_a_memory,
    lesson="06",
    edges={
        "the model makes no mistakes": (
            ["win", "ok", "win", "ok"],
            np.array([1, 0, 1, 0]),
            np.array([True, True, False, False]),
        )
    },
    mistakes=[
        Mistake(
            "This is a leak: your model is fitted on the test messages too.",
            _fit_and_count(lambda train: (train | True, ~train)),
        ),
        Mistake(
            "This is a leak: your model is fitted on the test messages that it then scores.",
            _fit_and_count(lambda train: (~train, ~train)),
        ),
        Mistake(
            "You count the mistakes on the training messages.",
            _fit_and_count(lambda train: (train, train)),
        ),
        Mistake(
            "You count the mistakes on all the messages. Leave out the training ones.",
            _fit_and_count(lambda train: (train, train | True)),
        ),
        Mistake(
            "You fit on the test messages and score the training ones. True marks training.",
            _fit_and_count(lambda train: (~train, train)),
        ),
        Mistake(
            "Those are shares of the test messages. Return the counts.",
            lambda *given: np.divide(mistakes_on_test(*given), np.sum(~given[-1])),
        ),
        Mistake(
            "Your two counts have changed places. Good messages blocked come first.",
            lambda *given: mistakes_on_test(*given)[::-1],
        ),
        Mistake(
            "You add the two kinds of mistake. Return both counts.",
            lambda *given: sum(mistakes_on_test(*given)),
        ),
        Mistake(
            "Your first count is the spams that were blocked. It should be the good messages "
            "blocked.",
            lambda model, texts, y, is_train: (
                y[~is_train].sum() - (missed := mistakes_on_test(model, texts, y, is_train)[1]),
                missed,
            ),
        ),
    ],
)

EXERCISES = [
    SPLIT_WORDS,
    TRAINING_VOCABULARY,
    WORD_MATRIX,
    MAKE_FILTER,
    SCORES_OUT_OF_FOLD,
    MISSED_SPAM,
    SIGNS_OF,
    DRAW_MISTAKES,
    MISTAKES_ON_TEST,
]
