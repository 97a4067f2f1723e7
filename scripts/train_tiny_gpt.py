"""Make lesson 20's tiny model: python scripts/train_tiny_gpt.py

It needs torch and transformers, and fetches distilgpt2's tokenizer.json. The model is a GPT-2 that
learns from the made-up stories below, with the first 1,024 tokens of GPT-2's own vocabulary.
"""

import json
import random
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import save_file
from tokenizers import Tokenizer
from transformers import GPT2Config, GPT2LMHeadModel

TARGET = Path(__file__).parents[1] / "autograder" / "checks" / "gpt" / "tiny"
SIZES = {"n_layer": 2, "n_head": 4, "n_embd": 48, "n_positions": 128, "vocab_size": 1024}
STEPS, BATCH = 1500, 12

NAMES = ["Mina", "Jun", "Sora", "Tom", "Hana", "Ben", "Yuna", "Leo"]
COLOURS = ["red", "blue", "green", "little", "old", "new"]
THINGS = ["book", "ball", "kite", "hat", "drum", "map", "cup", "boat"]
PLACES = ["school", "park", "river", "market", "sea", "hill"]
STORY = [
    [
        "Once upon a time, {a} had a {colour} {thing}.",
        "Once upon a time, {a} found a {colour} {thing}.",
        "Once upon a time, {a} made a {colour} {thing}.",
    ],
    [
        "One day, {a} took the {thing} to the {place} and met {b}.",
        "The next day, {a} went to the {place} with {b}.",
        "At the {place}, {a} showed the {thing} to {b}.",
    ],
    [
        '"I like your {colour} {thing}," said {b}.',
        '"Can I play with your {thing}?" asked {b}.',
        "Then the wind blew the {thing} away, but {b} ran and got it back.",
    ],
    [
        "So {a} gave the {thing} to {b}.",
        "{a} and {b} played at the {place} all day.",
        "{a} smiled, and they took the {colour} {thing} home.",
    ],
]


def story(draw: random.Random) -> str:
    a, b = draw.sample(NAMES, 2)
    colour, thing, place = map(draw.choice, (COLOURS, THINGS, PLACES))
    text = " ".join(map(draw.choice, STORY)).replace("a {colour}", "{an} {colour}")
    an = "an" if colour == "old" else "a"
    return text.format(a=a, b=b, an=an, colour=colour, thing=thing, place=place)


def shortened_tokenizer() -> tuple[Tokenizer, list[str]]:
    """GPT-2's tokenizer with only its earliest merges, and those merges."""
    file = Path(hf_hub_download("distilbert/distilgpt2", "tokenizer.json"))
    whole = json.loads(file.read_bytes())
    model, size = whole["model"], SIZES["vocab_size"]
    model["vocab"] = {token: id for token, id in model["vocab"].items() if id < size}
    model["merges"], whole["added_tokens"] = model["merges"][: size - 256], []
    return Tokenizer.from_str(json.dumps(whole)), model["merges"]


def main() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    draw = random.Random(0)
    tokenizer, merges = shortened_tokenizer()
    model = GPT2LMHeadModel(GPT2Config(**SIZES, attn_pdrop=0, embd_pdrop=0, resid_pdrop=0))
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    scheduler = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.008, STEPS, pct_start=0.1)
    for step in range(STEPS):
        texts = [" ".join(story(draw) for _ in range(4)) for _ in range(BATCH)]
        ids = torch.tensor([tokenizer.encode(t).ids[: SIZES["n_positions"]] for t in texts])
        loss = model(ids, labels=ids).loss
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        scheduler.step()
        if step % 100 == 99:
            print(f"step {step + 1}  loss {loss.item():.3f}", flush=True)
    weights = {name: each.detach() for name, each in model.named_parameters()}
    save_file(weights, TARGET / "model.safetensors", {"format": "pt"})
    config = json.dumps({"model_type": "gpt2", **SIZES}, indent=2)
    (TARGET / "config.json").write_text(config + "\n", encoding="utf-8")
    (TARGET / "merges.txt").write_text("\n".join(merges) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
