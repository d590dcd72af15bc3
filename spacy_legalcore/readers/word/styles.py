"""The properties that a Word paragraph or run inherits."""

import re

from ..doubts import is_white
from .package import Element, W, find, switch, value

# Word itself follows no longer chain of styles.
_LONGEST_CHAIN = 20


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in part.iter(f"{W}style")}
        defaults = (
            name
            for name, style in self._styles.items()
            if style.get(f"{W}type") == "paragraph" and style.get(f"{W}default") in ("1", "true")
        )
        self._default = next(defaults, None)
        self._chains: dict[str | None, list[Element]] = {None: []}

    def chain(self, name: str | None) -> list[Element]:
        """A style, then those that it is based on."""
        if name not in self._chains:
            chain: list[Element] = []
            parent = name
            while parent and parent in self._styles and len(chain) < _LONGEST_CHAIN:
                chain.append(self._styles[parent])
                parent = value(chain[-1], "basedOn")
            self._chains[name] = chain
        return self._chains[name]

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        return self.chain(value(paragraph, "pPr/pStyle") or self._default)

    def is_on(self, name: str, run: Element | None, paragraph_styles: list[Element]) -> bool:
        """Whether a run, or the "pPr" that stands for a paragraph's mark, has a text effect."""
        for source in (run, *self.chain(value(run, "rPr/rStyle")), *paragraph_styles):
            if (setting := switch(find(source, "rPr"), name)) is not None:
                return setting
        return False

    def colour(self, run: Element, paragraph_styles: list[Element]) -> list[float]:
        sources = (run, *self.chain(value(run, "rPr/rStyle")), *paragraph_styles)
        return _rgb(next(filter(None, (value(s, "rPr/color") for s in sources)), "")) or [0, 0, 0]

    def is_on_white(self, run: Element, paragraph_styles: list[Element]) -> bool:
        """Whether no shading, highlight, text box or page colour is behind a run."""
        sources = [*self.chain(value(run, "rPr/rStyle")), *paragraph_styles]
        for holder in (run, *run.iterancestors()):
            if holder.tag == f"{W}txbxContent" or find(holder, "background") is not None:
                return False
            sources += holder.iterchildren(*(f"{W}{part}Pr" for part in ("r", "p", "tc", "tbl")))
            sources += self.chain(value(holder, "tblPr/tblStyle"))
        return all(
            shade.get(f"{W}val") in ("clear", "nil", "none")
            and is_white(_rgb(shade.get(f"{W}fill", "")) or [1, 1, 1])
            for source in sources
            for shade in source.iter(f"{W}shd", f"{W}highlight")
        )

    def is_raised(self, run: Element) -> bool:
        """Whether a run is a superscript, or was lifted by three points to look like one."""
        for source in (run, *self.chain(value(run, "rPr/rStyle"))):
            if alignment := value(source, "rPr/vertAlign"):
                return alignment == "superscript"
            if (lift := value(source, "rPr/position") or "").isdecimal():
                return float(lift) >= 6
        return False


def _rgb(code: str) -> list[float]:
    return [n / 255 for n in bytes.fromhex(code)] if re.fullmatch("[0-9A-Fa-f]{6}", code) else []
