"""Lesson 20: its model against the transformers library's, and when it may download."""

import contextlib
import io
import json
import random
import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest

import mytorch
from autograder.checks.gpt import choice, choose_model, chosen_model, files, stand_ins
from autograder.checks.gpt.porting import attempt
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from autograder.course.distribution.kit import kit
from tests.course.gpt_lesson import lesson_on
from tests.handins import Bench

PROMPT = "Once upon a time, Mina had a"
TEXTS = [PROMPT, "오늘은 날씨가 좋습니다.", "It's 2024_x:  they'll\n\n café 🙂 한글 ok ", ""]


@pytest.fixture(scope="module")
def distilgpt2(real_torch):
    return files.downloaded()


def run_cached(lesson, prompt, count):
    """The greedy tokens, and the logits that each was picked from."""
    seen = []

    def pick(logits):
        seen.append(logits.numpy())
        return lesson.greedy(logits)

    return lesson.generate(lesson.new_step(), prompt, count, pick), np.stack(seen)


@pytest.mark.costly
def test_logits_and_greedy_tokens_are_those_of_transformers(distilgpt2, real_torch):
    from transformers import AutoTokenizer, GPT2LMHeadModel

    prompt = distilgpt2.tokenizer.encode(PROMPT)
    assert prompt == AutoTokenizer.from_pretrained(files.PRETRAINED)(PROMPT).input_ids
    theirs = GPT2LMHeadModel.from_pretrained(files.PRETRAINED).generate(
        real_torch.tensor([prompt]),
        max_new_tokens=20,
        do_sample=False,
        output_logits=True,
        return_dict_in_generate=True,
    )
    their_ids, their_logits = theirs.sequences[0].tolist(), real_torch.cat(theirs.logits).numpy()

    lesson = lesson_on(mytorch, distilgpt2)
    ids, logits = run_cached(lesson, prompt, 20)
    assert len(ids) == 20 and prompt + ids == their_ids
    np.testing.assert_allclose(logits, their_logits, atol=1e-3, rtol=0)
    uncached = lesson.run_model(their_ids[:-1]).numpy()
    np.testing.assert_allclose(uncached, their_logits[-1], atol=1e-3, rtol=0)
    assert 8 + lesson.header_length == 8285 and len(lesson.storages) == 1


@pytest.mark.costly
def test_what_the_lesson_says_of_the_real_tokenizer(distilgpt2):
    real, tiny = distilgpt2.tokenizer, files.tiny().tokenizer
    assert min(len(real.encode(chr(code))) for code in range(0xAC00, 0xD7A4)) == 2
    assert all(real.piece(token) == tiny.piece(token) for token in range(1024))
    assert [real.decode(real.encode(text)) for text in TEXTS] == TEXTS


@pytest.mark.costly
def test_the_tiny_tokenizer_cuts_as_the_library_does_with_its_merges(distilgpt2):
    from tokenizers import Tokenizer

    whole = json.loads(distilgpt2.checkpoint.with_name("tokenizer.json").read_bytes())
    whole["model"]["merges"] = whole["model"]["merges"][:768]
    theirs, ours = Tokenizer.from_str(json.dumps(whole)), files.tiny().tokenizer
    lesson = Course().checks_path("20-gpt").with_name("lesson.md").read_text(encoding="utf-8")
    for text in (*TEXTS, lesson):
        assert ours.encode(text) == theirs.encode(text).ids


def test_the_tiny_model_writes_a_story_and_the_stand_ins_agree():
    model = files.tiny()
    prompt = model.tokenizer.encode(PROMPT)
    answers, others = (lesson_on(mytorch, model, use) for use in (False, True))
    (ids, logits), (other_ids, other_logits) = (
        run_cached(e, prompt, 20) for e in (answers, others)
    )
    assert model.tokenizer.decode(ids).startswith(" green book. At the park, Mina showed the book")
    assert other_ids == ids and others.block is stand_ins.block
    np.testing.assert_allclose(other_logits, logits, atol=1e-3)
    first, dice = mytorch.from_numpy(logits[0]), random.Random(0)
    for settings in ((dice.choice((0.5, 2.0)), 0.9, dice.random()) for _ in range(20)):
        assert others.sample(first, *settings) == answers.sample(first, *settings)


def test_any_text_comes_back_from_its_tokens():
    tokenizer = files.tiny().tokenizer
    assert [tokenizer.decode(tokenizer.encode(text)) for text in TEXTS] == TEXTS


def test_the_kit_holds_the_tiny_model():
    with zipfile.ZipFile(io.BytesIO(kit({}))) as wheel:
        held = {name.rpartition("/")[2] for name in wheel.namelist() if "/gpt/tiny/" in name}
    assert held == {"CREDITS.md", "config.json", "merges.txt", "model.safetensors"}


@pytest.fixture
def downloads(monkeypatch):
    """A student's kernel with the packages, in which a download is only noted."""
    noted = []

    def downloaded():
        noted.append(files.PRETRAINED)
        return files.tiny()._replace(name=files.PRETRAINED)

    monkeypatch.setattr(files, "downloaded", downloaded)
    monkeypatch.setattr(files, "FullTokenizer", lambda file: files.tiny().tokenizer)
    monkeypatch.setattr(choice, "_chosen", None)
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    for package in ("ipykernel", "tokenizers"):
        monkeypatch.setitem(sys.modules, package, SimpleNamespace())
    return noted


def test_only_the_students_word_downloads(downloads):
    choose_model("tiny")
    assert (chosen_model().name, downloads) == ("tiny", [])
    choose_model("download")
    assert (chosen_model().name, downloads) == (files.PRETRAINED, [files.PRETRAINED])
    choose_model("tiny")
    assert chosen_model().name == "tiny"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda patch: patch.setenv("NBGRADER_EXECUTION", "autograde"), "never during grading"),
        (lambda patch: patch.delitem(sys.modules, "ipykernel"), "never during grading"),
        (lambda patch: patch.setattr(sys, "platform", "emscripten"), "in the browser"),
        (lambda patch: patch.setitem(sys.modules, "tokenizers", None), "%pip install"),
    ],
)
def test_where_it_may_not_download_it_says_why(downloads, change, said, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        change(patch)
        choose_model("download")
    assert (chosen_model().name, downloads) == ("tiny", [])
    assert said in capsys.readouterr().out


@pytest.mark.costly
def test_a_hand_in_that_chose_the_download_is_graded_without_a_model():
    notebook = filled_in("20-gpt")
    (cell,) = (c for c in notebook["cells"] if "".join(c["source"]) == 'choose_model("tiny")')
    cell["source"] = 'choose_model("download")'
    with contextlib.closing(Bench(lesson="20-gpt")) as bench:
        code = [getattr(each, "source", "") for each in bench.read(notebook).program.as_written]
        assert cell["source"] in code and not [each for each in code if "chosen_model()" in each]
        assert bench.failures(notebook) == {}


def test_a_folder_is_used_only_if_it_is_whole(downloads, tmp_path, capsys):
    def said():
        choose_model(str(tmp_path))
        return chosen_model().name, capsys.readouterr().out

    shutil.copytree(files.tiny().checkpoint.parent, tmp_path, dirs_exist_ok=True)
    name, words = said()
    assert name == "tiny" and "lacks: tokenizer.json" in words
    (tmp_path / "tokenizer.json").touch()
    assert said()[0] == str(tmp_path)
    checkpoint = tmp_path / "model.safetensors"
    for broken in (checkpoint.read_bytes()[:-4], b"version 1 of a pointer", b""):
        checkpoint.write_bytes(broken)
        name, words = said()
        assert name == "tiny" and "not a whole safetensors file" in words
    assert not downloads


def test_the_forward_pass_runs_on_the_students_library(capsys):
    from autograder.checks.gpt.porting import Table
    from autograder.course.own_library import assemble

    lesson = lesson_on(mytorch, files.tiny())
    new_ids, _ = run_cached(lesson, lesson.prompt_ids, 10)
    lesson.on_own_library.__globals__.update(Table=Table, assemble=assemble, new_ids=new_ids)
    attempt(lesson.on_own_library, needs=[lesson.block])
    assert "same tokens as mytorch: True" in capsys.readouterr().out
    attempt(lesson.on_own_library, needs=[stand_ins.block])
    assert "needs your own four answers" in capsys.readouterr().out


def test_the_pictures_import_without_matplotlib():
    """The lesson imports them once, so a failure would break the later cells too."""
    code = "import sys; sys.modules['matplotlib'] = None; import autograder.checks.gpt.pictures"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
