"""The arithmetic behind one number, written out as a teacher would on a board."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from mytorch.viz.provenance.calls import NOTHING, Ids
from mytorch.viz.provenance.ledger import Ledger

_COMPARISON, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(6)
_OPERATORS = {
    "add": (" + ", _SUM),
    "sub": (" − ", _SUM),
    "mul": ("×", _PRODUCT),
    "div": (" / ", _PRODUCT),
    "floor_divide": (" // ", _PRODUCT),
    "remainder": (" % ", _PRODUCT),
    "pow": ("**", _POWER),
    "eq": (" == ", _COMPARISON),
    "ne": (" != ", _COMPARISON),
    "lt": (" < ", _COMPARISON),
    "le": (" <= ", _COMPARISON),
    "gt": (" > ", _COMPARISON),
    "ge": (" >= ", _COMPARISON),
    "bitwise_and": (" & ", _COMPARISON),
    "bitwise_or": (" | ", _COMPARISON),
}
_MOST_TERMS = 9
_LONGEST_LINE = 84
_MOST_DEPTH = 4
_MOST_STEPS = 3


class Term(NamedTuple):
    text: str
    binding: int = _ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def _literal(text: str) -> Term:
    return Term(f"−{text[1:]}", _COMPARISON) if text.startswith("-") else Term(text)


def number_text(value: Any) -> str:
    if not isinstance(value, float):
        return _literal(str(value)).text
    whole = value.is_integer() and abs(value) < 1e9
    return _literal(f"{value:.0f}" if whole else f"{value:.4g}").text


def _joined(terms: Sequence[Term], operator: str) -> Term:
    symbol, binding = _OPERATORS[operator]
    if len(terms) == 1:
        return terms[0]
    first, *rest = terms
    leads = binding in (_SUM, _PRODUCT) and first.text[0] == "−" and " " not in first.text
    texts = [first.text if leads else first.within(binding + (binding in (_POWER, _COMPARISON)))]
    return Term(symbol.join(texts + [each.within(binding + 1) for each in rest]), binding)


def _called(name: str, terms: Sequence[Term]) -> Term:
    return Term(f"{name}({', '.join(each.text for each in terms)})")


class Working:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._places: dict[int, Any] = {}
        self._folded: list[int] = []
        """The numbers that the last line shows as values, though they too were computed."""

    def value(self, number: int) -> str:
        node, index = self._ledger.locate(number)
        return number_text(node.values[index].item())

    def source(self, number: int) -> int:
        """The same number, before it was moved about."""
        node, index = self._ledger.locate(number)
        while node.recipe.form == "move":
            earlier = node.recipe.moved_to(index)
            if earlier == NOTHING:
                break
            number = earlier
            node, index = self._ledger.locate(number)
        return number

    def is_computed(self, number: int) -> bool:
        return self._ledger.locate(self.source(number))[0].recipe.form not in ("given", "move")

    def lines(self, number: int) -> list[str]:
        """Its own sum, then those of the first few values in it that did not fit on the line."""
        lines: list[str] = []
        waiting = [number]
        while waiting and len(lines) <= _MOST_STEPS:
            number = waiting.pop(0)
            text = self._line(number)
            lines.append(f"{self.value(number)} = {text}" if lines else text)
            waiting += dict.fromkeys(self._folded)
        return lines

    def _line(self, number: int) -> str:
        def written(depth: int, terms: int) -> str:
            self._folded = []
            return self._term(number, depth, terms).text

        depth = 1
        while (
            self._folded_at(written, depth)
            and len(written(depth + 1, _MOST_TERMS)) <= _LONGEST_LINE
        ):
            depth += 1
        terms = _MOST_TERMS
        while terms > 3 and len(written(depth, terms)) > _LONGEST_LINE:
            terms -= 1
        return written(depth, terms)

    def _folded_at(self, written: Callable[[int, int], str], depth: int) -> bool:
        written(depth, _MOST_TERMS)
        return bool(self._folded) and depth < _MOST_DEPTH

    def _term(self, number: int, depth: int, most: int) -> Term:
        number = self.source(number)
        node, index = self._ledger.locate(number)
        form, name = node.recipe.form, node.recipe.name
        if not depth or form in ("given", "move"):
            if form not in ("given", "move"):
                self._folded.append(number)
            text = self.value(number)
            return Term(text, _COMPARISON if text[0] == "−" else _ATOM)

        def inner(each: Any) -> Term:
            return Term("0") if each == NOTHING else self._term(int(each), depth - 1, most)

        def group(ids: Ids, term: Callable[[Any], Term]) -> list[Term]:
            if number not in self._places:  # a line is tried at several lengths
                self._places[number] = (
                    range(ids.size) if ids.min(initial=1) else np.flatnonzero(ids)
                )
            places = self._places[number]
            if len(places) <= most:
                return [term(each) for each in places]
            return [*map(term, places[: min(most - 2, 3)]), Term("…"), term(places[-1])]

        if form == "call":
            terms = [
                _literal(e) if isinstance(e, str) else inner(e[index]) for e in node.recipe.operands
            ]
            if name in _OPERATORS and len(terms) == 2:
                plain, dtype = _joined(terms, name), node.values.dtype
                wraps = (
                    dtype.kind in "iu" and dtype.itemsize < 4
                )  # or 200 + 100 = 44 would stand bare
                return _called(dtype.name, [plain]) if wraps else plain
            if name == "neg":
                return Term(f"−{terms[0].within(_POWER)}", _COMPARISON)
            if name == "one_hot":
                return _joined([*terms, Term(str(index[-1]))], "eq")
            return _called(name or node.values.dtype.name, terms)
        operands = [np.asarray(np.asarray(each)[index]) for each in node.recipe.operands]
        bias = [operands.pop()] if form == "biased" else []
        last = operands[-1]
        if form in ("products", "biased"):
            terms = group(last, lambda k: _joined([inner(e.flat[k]) for e in operands], "mul"))
            return _joined([*terms, *map(inner, bias)] or [Term("0")], "add")
        if form == "softmax":
            own = inner(operands[0])
            total = _joined(group(last, lambda k: _called("exp", [inner(last.flat[k])])), "add")
            if name == "softmax":
                return _joined([_called("exp", [own]), total], "div")
            return _joined([own, _called("log", [total])], "sub")
        terms = group(last, lambda k: inner(last.flat[k]))
        if name not in ("sum", "mean", "prod") or not terms:
            return _called(name, terms)
        total = _joined(terms, "mul" if name == "prod" else "add")
        return _joined([total, Term(str(last.size))], "div") if name == "mean" else total
