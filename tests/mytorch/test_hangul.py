"""The Hangul images: what each part holds, and that they never change."""

import hashlib

import numpy as np
import pytest

from mytorch.datasets import hangul, load_hangul

DIGESTS = {"train": "a3e283ce6078", "unseen": "dbf240aefbf0", "distorted": "e88f5b3586b5"}


@pytest.mark.parametrize("part", hangul.PARTS)
def test_a_seed_always_gives_the_same_images(part):
    """Stored weights were scored on these, so a change would change grades."""
    images, labels = load_hangul(part, 300, "a seed")
    assert (images.dtype, labels.dtype) == (np.uint8, np.int64)
    assert hashlib.sha256(images.tobytes() + labels.tobytes()).hexdigest()[:12] == DIGESTS[part]
    assert not np.array_equal(labels, load_hangul(part, 300, "another")[1])


def test_training_has_every_letter_of_the_tests_and_none_of_their_syllables():
    labels, is_held_out = hangul._labels()
    assert (len(labels), is_held_out.sum()) == (2350, 454)
    for column, letters in zip(labels[~is_held_out].T, hangul.LETTERS, strict=True):
        assert set(column) == set(range(len(letters)))
    held_out = set(map(tuple, labels[is_held_out]))
    for part in hangul.PARTS:
        drawn = {tuple(each) in held_out for each in load_hangul(part, 500)[1]}
        assert drawn == {part != "train"}


def test_labels_spell_the_syllables_as_unicode_does():
    assert hangul.letters_of("힣") == (18, 20, 27)
    spelt = [each[n] for each, n in zip(hangul.LETTERS, hangul.letters_of("닭"), strict=True)]
    assert spelt == ["ㄷ", "ㅏ", "ㄺ"]


@pytest.mark.parametrize(("arguments", "words"), [(("test", 5), "unseen"), (("train", 0), "count")])
def test_bad_arguments_are_explained(arguments, words):
    with pytest.raises(ValueError, match=words):
        load_hangul(*arguments)
