"""The files of a GPT-2: the tiny one that comes with the course, a folder, or distilgpt2."""

import json
from pathlib import Path
from typing import NamedTuple

from autograder.checks.gpt.tokens import FullTokenizer, TinyTokenizer, Tokenizer
from mytorch.language import Text

PRETRAINED = "distilbert/distilgpt2"
NAMES = ("config.json", "tokenizer.json", "model.safetensors")
_TINY = Path(__file__).with_name("tiny")

_MISSING = Text(
    "The folder {folder} lacks: {names}", "폴더에 필요한 파일이 없습니다({folder}): {names}"
)
_NOT_GPT2 = Text("This is not a GPT-2: {file}", "GPT-2의 설정 파일이 아닙니다: {file}")
_NOT_WHOLE = Text(
    "This is not a whole safetensors file: {file}", "온전한 safetensors 파일이 아닙니다: {file}"
)


class Model(NamedTuple):
    """Where a model's weights are, and what it takes to run them."""

    name: str
    checkpoint: Path
    tokenizer: Tokenizer
    depth: int
    heads: int


def _is_whole(checkpoint: Path) -> bool:
    """Whether the file is as long as its header says. A cut-off copy or a Git LFS pointer is not."""
    size = checkpoint.stat().st_size
    with checkpoint.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        try:
            header = json.loads(file.read(length)) if length < size else {}
            ends = [each["data_offsets"][1] for each in header.values() if "data_offsets" in each]
        except ValueError:
            return False
    return bool(ends) and 8 + length + max(ends) == size


def _model(name: str, folder: Path, tokenizer: Tokenizer) -> Model:
    config = json.loads((folder / "config.json").read_bytes())
    if config.get("model_type") != "gpt2":
        raise ValueError(_NOT_GPT2(file=folder / "config.json"))
    if not _is_whole(checkpoint := folder / "model.safetensors"):
        raise ValueError(_NOT_WHOLE(file=checkpoint))
    return Model(name, checkpoint, tokenizer, config["n_layer"], config["n_head"])


def tiny() -> Model:
    """The model that scripts/train_tiny_gpt.py made. It needs no network and no other package."""
    return _model("tiny", _TINY, TinyTokenizer(_TINY / "merges.txt"))


def in_folder(folder: Path, name: str = "") -> Model:
    """The model whose three files are in this folder."""
    if missing := [each for each in NAMES if not (folder / each).is_file()]:
        raise FileNotFoundError(_MISSING(folder=folder, names=", ".join(missing)))
    return _model(name or str(folder), folder, FullTokenizer(folder / "tokenizer.json"))


def downloaded() -> Model:
    """distilgpt2. It is fetched once, with a progress bar; after that the network is not asked."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(PRETRAINED, name) for name in NAMES]
    paths = [each for each in cached if isinstance(each, str)]
    if len(paths) < len(NAMES):
        paths = [hf_hub_download(PRETRAINED, name) for name in NAMES]
    return in_folder(Path(paths[-1]).parent, PRETRAINED)
