"""Turns a lesson's TeX formulas into MathML, which a browser typesets with no script and no network."""

from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element


def typeset(tex: str, is_display: bool) -> str:
    """The formula as HTML. One that cannot be read is shown as typed."""
    try:
        formula = convert_to_element(tex, display="block" if is_display else "inline")
    except Exception:  # its errors have no base class of their own
        return f"<code>{escape(tex.strip())}</code>"
    for element in formula.iter():
        # Symbols arrive as "&#x3D;". The library's own way to write them would unescape `<` too.
        element.text = element.text and unescape(element.text)
        element.attrib.pop("href", None)
    if is_display:
        formula.set("style", "overflow-x: auto; margin: 1em 0; padding: 2px 0")
    return tostring(formula, encoding="unicode", short_empty_elements=False)
