"""Puts the pictures of a lesson's text into its cells, so that they go wherever a notebook goes."""

import base64
import mimetypes
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt

from autograder.base.files import digest
from autograder.course.authoring.source import Prose, cell_error
from mytorch.language import Text

Attachments = dict[str, dict[str, str]]

_ATTACHABLE = ("image/png", "image/jpeg", "image/gif", "image/webp")  # what JupyterLab shows
_IMG_TAG = re.compile(r"""<img\b[^>]*?\ssrc=["']([^"']+)""")
_MISSING = Text(
    "students would not get the picture {name}. Put it beside lesson.md, outside private/",
    "학생에게 전달되지 않는 그림입니다: {name}. private/ 밖, lesson.md 옆에 두세요",
)


def _sources(text: str) -> Iterator[str]:
    """The addresses of the pictures in Markdown text, leaving out what code blocks show."""
    for block in MarkdownIt().parse(text):
        for token in (block, *(block.children or ())):
            if token.type == "image":
                yield unquote(str(token.attrs["src"]))
            elif token.type.startswith("html_"):
                yield from map(unquote, _IMG_TAG.findall(token.content))


def with_pictures(
    block: Prose, language: str, materials: Mapping[str, bytes]
) -> tuple[str, Attachments]:
    text, attachments = block.text.in_language(language), Attachments()
    for source in dict.fromkeys(_sources(text)):
        if re.match(r"\w+:|//", source):
            continue
        name = unicodedata.normalize("NFC", PurePosixPath(source).as_posix())
        if name not in materials:
            raise cell_error(block, _MISSING.fill(name=source))
        if (kind := mimetypes.guess_type(name)[0] or "") in _ATTACHABLE:
            # A new picture is then a new text, which students are offered.
            key = f"{digest(materials[name])[:6]}-{re.sub(r'[^A-Za-z0-9.-]', '_', name)}"
            attachments[key] = {kind: base64.b64encode(materials[name]).decode()}
            spellings = (source, quote(source), source.replace(" ", "%20"))
            address = "|".join(map(re.escape, spellings))
            link = rf"""(\]\(\s*<?|\]:\s*<?|\ssrc=["'])(?:{address})(?![\w.])"""
            text = re.sub(link, rf"\1attachment:{key}", text)
    return text, attachments
