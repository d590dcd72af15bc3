"""The tree that a browser builds from HTML, in the form that cssselect2 can match."""

from xml.etree.ElementTree import Element, SubElement

from selectolax.lexbor import LexborHTMLParser

from ...errors import FormatError

_DEEPEST = 2048


def parse(markup: str) -> Element:
    root = Element("html")
    waiting = [(LexborHTMLParser(markup).root, root, 0)]
    while waiting:
        node, element, depth = waiting.pop()
        if depth > _DEEPEST:
            raise FormatError("damaged HTML: its tags are nested too deeply to read")
        assert node is not None
        element.attrib = {name: value or "" for name, value in node.attributes.items()}
        for child in node.iter(include_text=True):
            if child.is_element_node:
                waiting.append((child, SubElement(element, child.tag or ""), depth + 1))
            elif child.is_text_node and len(element):
                element[-1].tail = (element[-1].tail or "") + (child.text_content or "")
            elif child.is_text_node:
                element.text = (element.text or "") + (child.text_content or "")
    return root
