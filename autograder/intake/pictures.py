"""Pictures that were pasted into text. Each is kept apart, and a short key stands in its place."""

from __future__ import annotations

import hashlib
import re

PLACE = re.compile(r"!\[picture ([0-9a-f]{16})\]")
_MOST_CHARACTERS = 12 * 2**20  # of one notebook's, together

_DATA = r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+"
_ADDRESS = rf"""(attachment:[^)"'\n]{{1,300}}|{_DATA})"""
_PICTURE = re.compile(
    rf"""!\[[^\]\n]{{0,300}}\]\({_ADDRESS}\)|<img [^<>]{{0,200}}?src=["']{_ADDRESS}["'][^<>]{{0,200}}>"""
)


def _attached(attachments: object, name: str) -> str:
    forms = attachments.get(name) if isinstance(attachments, dict) else None
    for kind, data in forms.items() if isinstance(forms, dict) else ():
        lines = data if isinstance(data, list) else [data]
        return f"data:{kind};base64," + "".join("".join(map(str, lines)).split())
    return ""


def take_pictures(text: str, attachments: object, pictures: dict[str, str]) -> str:
    """Adds to `pictures` only what is a picture's own data, so none can name another host."""

    def taken(found: re.Match[str]) -> str:
        data = found[1] or found[2]
        if data.startswith("attachment:"):
            data = attached.setdefault(
                data, attached.get(data) or _attached(attachments, data[11:])
            )
        if data not in keys:
            is_picture = re.fullmatch(_DATA, data)
            keys[data] = hashlib.sha256(data.encode()).hexdigest()[:16] if is_picture else ""
            if is_picture and len(data) + sum(map(len, pictures.values())) <= _MOST_CHARACTERS:
                pictures[keys[data]] = data
        return f"![picture {keys[data]}]" if keys[data] else found[0]

    attached, keys = dict[str, str](), dict[str, str]()
    return _PICTURE.sub(taken, text, 200) if "data:" in text or "attachment:" in text else text
