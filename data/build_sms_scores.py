"""Ask two language models whether text messages are spam. `data/README.md` says how to run it."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from sklearn.feature_extraction.text import CountVectorizer
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

DATA = Path(__file__).parent
MODELS = {"small": "google/flan-t5-small", "base": "google/flan-t5-base"}
N_SPAM, N_GOOD = 250, 750  # a simple sample of 1,000 would hold too few spams
BATCH = 25


def sample(messages: pd.DataFrame) -> pd.DataFrame:
    """Draw messages from those that share under half of their words with every earlier one."""
    has_word = CountVectorizer(binary=True, dtype=np.int16).fit_transform(messages["text"])
    shared = (has_word @ has_word.T).toarray()
    n_words = shared.diagonal()
    near = 2 * shared >= n_words[:, None] + n_words - shared
    first = messages[~np.tril(near, k=-1).any(axis=1)]
    spam = first[first["is_spam"] == 1].sample(N_SPAM, random_state=0)
    good = first[first["is_spam"] == 0].sample(N_GOOD, random_state=0)
    return pd.concat([spam, good]).sort_index()


@torch.inference_mode()
def log_odds_of_yes(name: str, questions: list[str]) -> np.ndarray:
    """Return log(P(yes) / P(no)) for the first word of each answer, with or without a capital."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSeq2SeqLM.from_pretrained(name)
    yes = tokenizer.convert_tokens_to_ids(["▁yes", "▁Yes"])
    no = tokenizer.convert_tokens_to_ids(["▁no", "▁No"])
    by_length = np.argsort([len(ids) for ids in tokenizer(questions).input_ids], kind="stable")
    scores = np.empty(len(questions))
    for batch in np.array_split(by_length, len(questions) // BATCH):  # so that little is padded
        inputs = tokenizer([questions[i] for i in batch], padding=True, return_tensors="pt")
        start = torch.full((len(batch), 1), model.config.decoder_start_token_id)
        logits = model(**inputs, decoder_input_ids=start).logits[:, 0]
        scores[batch] = (logits[:, yes].logsumexp(1) - logits[:, no].logsumexp(1)).numpy()
    return scores


def main() -> None:
    texts = sample(pd.read_csv(DATA / "sms.csv", keep_default_na=False))["text"]
    templates = pd.read_csv(DATA / "sms_prompts.csv", index_col="prompt")["template"]
    scores = pd.DataFrame(index=texts.index.rename("message"))
    for size, name in MODELS.items():
        for prompt, template in templates.items():
            questions = [template.format(message=text) for text in texts]
            scores[f"{size} {prompt}"] = log_odds_of_yes(name, questions)
            print(f"scored {size} {prompt}", flush=True)
    scores.to_csv(DATA / "sms_scores.csv", float_format="%.3f", lineterminator="\n")


if __name__ == "__main__":
    main()
