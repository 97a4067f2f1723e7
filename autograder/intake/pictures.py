"""Pictures that were pasted into text. Each is kept apart, and a short key stands in its place."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from functools import cache

PLACE = re.compile(r"!\[picture ([0-9a-f]{16})\]")
_MOST_CHARACTERS = 12 * 2**20  # of one notebook's, together

_DATA = r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+"
_ADDRESS = rf"""(attachment:[^)"'\n]{{1,300}}|{_DATA})"""
_PICTURE = re.compile(
    rf"""!\[[^\]\n]{{0,300}}\]\({_ADDRESS}\)|<img [^<>]{{0,200}}?src=["']{_ADDRESS}["'][^<>]{{0,200}}>"""
)


def _attached(attachments: object, name: str) -> str:
    """A cell's attachment as a data URL, or "" if it has none of that name."""
    forms = attachments.get(name) if isinstance(attachments, dict) else None
    for kind, data in forms.items() if isinstance(forms, dict) else ():
        lines = data if isinstance(data, list) else [data]
        return f"data:{kind};base64," + "".join("".join(map(str, lines)).split())
    return ""


def take_pictures(text: str, attachments: object, pictures: dict[str, str]) -> str:
    """Moves the pictures in a text to `pictures`, and returns the text with their keys instead.

    Only a picture's own data is taken, so none can name another host.
    """
    if "data:" not in text and "attachment:" not in text:
        return text

    @cache  # a text may show one large attachment many times
    def take(address: str) -> str | None:
        name = address.removeprefix("attachment:")
        data = address if name == address else _attached(attachments, name)
        if not re.fullmatch(_DATA, data):
            return None
        key = hashlib.sha256(data.encode()).hexdigest()[:16]
        if len(data) + sum(map(len, pictures.values())) <= _MOST_CHARACTERS:
            pictures[key] = data
        return f"![picture {key}]"

    return _PICTURE.sub(lambda found: take(found[1] or found[2]) or found[0], text, count=200)


def pictures_in(texts: Iterable[str | None], pictures: Mapping[str, str]) -> dict[str, str]:
    """Those of the pictures that the texts show."""
    keys = (key for text in texts for key in PLACE.findall(text or ""))
    return {key: pictures[key] for key in keys if key in pictures}
