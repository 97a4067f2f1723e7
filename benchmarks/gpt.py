"""Lesson 20's distilgpt2, against PyTorch: python benchmarks/gpt.py

It downloads the model once, and needs torch and transformers. The target is a ratio of at most 1.2.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")

import time
from statistics import median

import torch
from transformers import GPT2LMHeadModel

import mytorch
from autograder.checks.gpt import files
from tests.course.gpt_lesson import lesson_on

PROMPT = "Once upon a time, Mina had a"
TOKENS = 100


def lesson_tokens(library, model, ids):
    """Greedy tokens from the lesson's own code, with its cache."""
    lesson = lesson_on(library, model)
    step, start = lesson.new_step(), 0
    while True:
        ids, start = [lesson.greedy(step(ids, start))], start + len(ids)
        yield ids[0]


def transformers_tokens(ids):
    model, cache = GPT2LMHeadModel.from_pretrained(files.PRETRAINED), None
    while True:
        with torch.inference_mode():
            result = model(torch.tensor([ids]), cache=cache, use_cache=True)
        ids, cache = [result.logits[0, -1].argmax().item()], result.cache
        yield ids[0]


def main() -> None:
    torch.set_num_threads(1)
    model = files.downloaded()
    prompt = model.tokenizer.encode(PROMPT)
    writers = {
        "the lesson, on mytorch": lesson_tokens(mytorch, model, prompt),
        "the lesson, on PyTorch": lesson_tokens(torch, model, prompt),
        "transformers, on PyTorch": transformers_tokens(prompt),
    }
    texts = {name: [next(writer)] for name, writer in writers.items()}  # loads, and runs the prompt
    seconds = {name: [] for name in writers}
    for _ in range(TOKENS):  # in turns, so that a busy machine slows all alike
        for name, writer in writers.items():
            began = time.process_time()
            texts[name].append(next(writer))
            seconds[name].append(time.process_time() - began)
    ours, *others = texts.values()
    assert all(each == ours for each in others), "they did not write the same tokens"
    times = {name: median(each) for name, each in seconds.items()}
    print("| distilgpt2, one thread | ms a token | mytorch's time over it |\n|---|--:|--:|")
    for name, each in times.items():
        print(f"| {name} | {each * 1e3:.1f} | {times['the lesson, on mytorch'] / each:.2f} |")


if __name__ == "__main__":
    main()
