"""Learns which support messages are urgent, from their embeddings and a few labels.

    pip install -r requirements.txt
    python label_sentences.py

The embeddings are those of sentence-transformers/all-MiniLM-L6-v2. This downloads its ONNX export
(90 MB), which runs without PyTorch. The messages are synthetic: they are put together from the
model-written, model-labelled phrases below, whose labels stand in for a person's answers.
"""

import itertools
import sys

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

import dbal

MODEL = "Xenova/all-MiniLM-L6-v2"

OPENINGS = [
    "",
    "Hello,",
    "Hi team,",
    "Good morning.",
    "Sorry to bother you, but",
    "Just so you know,",
]
PRODUCTS = [
    "the billing page",
    "our mail server",
    "the mobile app",
    "the booking system",
    "the warehouse scanner",
    "the customer database",
    "the payment terminal",
    "the shared calendar",
    "the office network",
    "our online shop",
]
TOPICS = {
    "urgent": [
        "{} is down for everyone.",
        "{} has crashed and will not restart.",
        "{} lost all of yesterday's data.",
        "nobody can sign in to {} and work has stopped.",
        "{} is showing private records to strangers.",
        "{} fails on every attempt and we are losing orders.",
    ],
    "routine": [
        "could {} get a dark theme?",
        "where is the manual for {}?",
        "there is a small typo in {}.",
        "{} has not crashed once since the update, thank you.",
        "we would like a training session on {} next month.",
        "how do I change my picture in {}?",
        "{} will be down for planned work in the spring.",
        "please add a colleague to {} when you have time.",
        "what would an upgrade of {} cost?",
        "the new icons in {} look good.",
        "can I export last year's data from {}?",
        "is there a shortcut to sign in to {}?",
    ],
}


def messages() -> tuple[list[str], list[str]]:
    sentences, labels = [], []
    for label, topics in TOPICS.items():
        for opening, topic, product in itertools.product(OPENINGS, topics, PRODUCTS):
            sentences.append(f"{opening} {topic.format(product)}".strip())
            labels.append(label)
    return sentences, labels


def embed(sentences: list[str]) -> NDArray[np.float32]:
    """The mean of each sentence's token vectors, scaled to length 1."""
    tokenizer = Tokenizer.from_pretrained(MODEL).compile()
    network = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    vectors = []
    for sentence in sentences:
        ids = np.array([tokenizer.encode(sentence, padding=None).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vectors.append(network.run(None, inputs)[0][0].mean(axis=0))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> int:
    sentences, labels = messages()
    X = embed(sentences)
    classes = ("routine", "urgent")

    def label_of(i: int) -> str:
        # To answer yourself: return input(f"{sentences[i]} routine or urgent? ")
        return labels[i]

    def errors(learner: dbal.Learner) -> int:
        return int(np.sum(learner.predict(X) != labels))

    def errors_at_random(count: int, seed: int) -> int:
        chosen = np.random.default_rng(seed).choice(len(X), count, replace=False)
        learner = dbal.Learner(X, classes=classes)
        learner.tell_many(chosen, [label_of(i) for i in chosen])
        return errors(learner)

    print(f"Messages wrong, of {len(X)}, beside the median for as many random labels:")
    learner = dbal.Learner(X, classes=classes)
    for more_questions in (20, 20, 40, None):
        used = learner.run(label_of, max_questions=more_questions, progress=False).labels
        baseline = np.median([errors_at_random(used, seed) for seed in range(9)])
        print(f"{used:4} labels: {errors(learner):4} against {baseline:4.0f}")
    print(learner)
    return 0 if learner.state == "converged" and errors(learner) <= 0.02 * len(X) else 1


if __name__ == "__main__":
    sys.exit(main())
