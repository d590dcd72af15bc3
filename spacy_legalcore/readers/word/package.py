"""The XML parts inside a Word file."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import TypeAlias

from lxml import etree

from ...errors import FormatError
from ..limits import MAX_MARKUP_BYTES, MAX_UNZIPPED_BYTES, MEGABYTE

Element: TypeAlias = etree._Element

_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT_NAMESPACE = "http://purl.oclc.org/ooxml/wordprocessingml/main"
W = f"{{{_NAMESPACE}}}"

_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_NOT_CONTENT = {W + name for name in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")}
_PARTS = ("styles", "numbering", "footnotes", "endnotes")
_PROPERTY_STORES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "core-properties",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "extended-properties",
}
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def find(element: Element | None, path: str) -> Element | None:
    """The first element on a path such as "pPr/numPr"."""
    for name in path.split("/"):
        if element is None:
            break
        element = next(element.iterchildren(W + name), None)
    return element


def value(element: Element | None, path: str) -> str | None:
    found = find(element, path)
    return None if found is None else found.get(f"{W}val")


def switch(element: Element | None, path: str) -> bool | None:
    """An on-or-off property, or None if it is not set here."""
    found = find(element, path)
    return None if found is None else found.get(f"{W}val") not in ("0", "false", "off")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def children(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag == _ALTERNATIVES:
            # The same content, once for each generation of Word.
            has_symbol = child.find("*/{*}symEx") is not None
            for choice in child[-1:] if has_symbol else child[:1]:
                yield from children(choice)
        elif child.tag not in _NOT_CONTENT:
            yield child


def descend(element: Element, *names: str) -> Iterator[Element]:
    """The nearest descendants with these names, through insertions, links and content controls."""
    for child in children(element):
        if local_name(child) in names:
            yield child
        else:
            yield from descend(child, *names)


def read_parts(data: bytes) -> dict[str, Element]:
    """The document, styles, numbering, footnotes and endnotes. A missing part is an empty one.

    The parts that content controls are bound to are there too, by their ids.
    """
    if data.startswith(_OLE_SIGNATURE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise FormatError("encrypted Word file; save a copy without a password")
        raise FormatError("an old Word .doc file, or an encrypted one; save it as plain .docx")
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            _check_archive(archive)
            main = _related(archive, "")["officeDocument"]
            related = _related(archive, main)
            parts = {"document": _parse(archive, main)}
            for kind in _PARTS:
                name = related.get(kind)
                parts[kind] = _parse(archive, name) if name else etree.Element(kind)
            if next(parts["document"].iter(f"{W}dataBinding"), None) is not None:
                parts |= _stores(archive)
    except FormatError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise FormatError("not a Word file, or a damaged one: it cannot be unzipped") from None
    except KeyError:
        raise FormatError("not a Word file, or a damaged one: a part is missing") from None
    if parts["document"].tag != f"{W}document":
        raise FormatError("not a Word file: it holds another kind of Office document")
    return parts


def _stores(archive: zipfile.ZipFile) -> dict[str, Element]:
    names = {key: _related(archive, "").get(kind) for key, kind in _PROPERTY_STORES.items()}
    for name in archive.namelist():
        if name.startswith("customXml/") and (
            about := _related(archive, name).get("customXmlProps")
        ):
            ids = (v for k, v in _parse(archive, about).items() if k.endswith("itemID"))
            names[next(ids, "").upper()] = name
    return {key: _parse(archive, name) for key, name in names.items() if name}


def _check_archive(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if sum(member.file_size for member in members) > MAX_UNZIPPED_BYTES:
        raise FormatError(f"too large once unzipped: over {MAX_UNZIPPED_BYTES // MEGABYTE} MB")
    if any(member.flag_bits & 1 for member in members):
        raise FormatError("encrypted zip archive; save a copy without a password")
    # Word writes no other method, and zipfile does not bound what the others expand to.
    if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise zipfile.BadZipFile


def _related(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in archive.namelist():
        return {}
    return {
        posixpath.basename(link.get("Type", "")): posixpath.normpath(
            posixpath.join(folder, link.get("Target", ""))
        ).lstrip("/")
        for link in _parse(archive, listing)
    }


def _parse(archive: zipfile.ZipFile, name: str) -> Element:
    size = archive.getinfo(name).file_size
    if size > MAX_MARKUP_BYTES:
        raise FormatError(f"too large once unzipped: over {MAX_MARKUP_BYTES // MEGABYTE} MB of XML")
    with archive.open(name) as member:
        # Asking for a size keeps a member that lies about its own from filling the memory.
        xml = member.read(size + 1).replace(_STRICT_NAMESPACE.encode(), _NAMESPACE.encode())
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(xml, parser)
    except etree.XMLSyntaxError:
        raise FormatError("damaged Word file: its XML cannot be parsed") from None
    if root.getroottree().docinfo.doctype:
        raise FormatError("damaged Word file: its XML has a DOCTYPE, which Word never writes")
    return root
