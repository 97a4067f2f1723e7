"""Puts the pictures of a lesson's text into its cells, so that they go wherever a notebook goes."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from autograder.course.authoring.source import Prose, cell_error
from autograder.course.materials import addresses_in, attachment_key, file_name
from mytorch.language import Text

Attachments = dict[str, dict[str, str]]

_ATTACHABLE = ("image/png", "image/jpeg", "image/gif", "image/webp")  # what JupyterLab shows
_MISSING = Text(
    "students would not get the picture {name}. Put it beside lesson.md, outside private/",
    "학생에게 전달되지 않는 그림입니다: {name}. private/ 밖, lesson.md 옆에 두세요",
)


def with_pictures(
    block: Prose, language: str, files: Mapping[str, Path]
) -> tuple[str, Attachments]:
    text, attachments = block.text.in_language(language), Attachments()
    for source in dict.fromkeys(addresses_in(text, of_links=False)):
        if re.match(r"\w+:|//", source):
            continue
        name = file_name(source)
        if name not in files:
            raise cell_error(block, _MISSING.fill(name=source))
        if (kind := mimetypes.guess_type(name)[0] or "") in _ATTACHABLE:
            key = attachment_key(name, content := files[name].read_bytes())
            attachments[key] = {kind: base64.b64encode(content).decode()}
            spellings = (source, quote(source), source.replace(" ", "%20"))
            address = "|".join(map(re.escape, spellings))
            link = rf"""(\]\(\s*<?|\]:\s*<?|\ssrc=["'])(?:{address})(?![\w.])"""
            text = re.sub(link, rf"\1attachment:{key}", text)
    return text, attachments
