from pathlib import Path

import pytest

import mytorch
from autograder.cli import parser


def parsed(line):
    return parser().parse_args(line.split())


def test_positionals_may_follow_options():
    assert parsed("grade 06 --class c --force 06.zip").paths == [Path("06.zip")]
    assert parsed("grade 06 a --class c b --json c").paths == list(map(Path, "abc"))
    assert parsed("grade --class c 06 -- -a").paths == [Path("-a")]
    assert parsed("assign file-1 --class c A B").students == ["A", "B"]


def test_options_that_may_be_repeated():
    assert parsed("grade 06 --class c --jobs 2 a --jobs=2").jobs == 2
    assert len(parsed("export --class c -o a --weight 06=2 --weight 07=3").weight) == 2


@pytest.mark.parametrize(
    ("line", "language", "words"),
    [
        ("grade 06 --class a --class b", "en", "--class is given twice"),
        ("export --class c -o a --output b", "ko", "두 번"),
        ("release 06 --class c --exam --no-exam", "en", "given twice"),
        ("grade 06 --class c --nonsense", "en", "unrecognized"),
    ],
)
def test_no_option_is_dropped(line, language, words, capsys):
    mytorch.set_language(language)
    with pytest.raises(SystemExit, match="2"):
        parsed(line)
    assert words in capsys.readouterr().err
