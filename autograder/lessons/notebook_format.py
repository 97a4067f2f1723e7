"""What the build writes into a notebook, and the grader looks for in one."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

METADATA_KEY = "mytorch_course"
FORMAT_VERSION = 1
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}

# Answer cells are the same in both languages, so their placeholders carry both.
CODE_STUB = "# YOUR CODE HERE / 여기에 코드를 작성하세요\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE / 이 셀을 더블클릭하고 여기에 답을 쓰세요"


def text_digest(notebook: Mapping[str, Any]) -> str:
    """Changes with any cell's text, and with nothing else."""
    texts = ["".join(cell.get("source", "")) for cell in notebook["cells"]]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:12]
