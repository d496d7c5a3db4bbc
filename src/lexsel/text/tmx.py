"""Reads translation memories in TMX."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from lexsel.errors import LexselError
from lexsel.files import StrPath, open_binary
from lexsel.text.language_codes import pick_language

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These inline elements hold the markup of the original document, not its words.
# Formatting may start inside a word, whereas a placeholder stands between words.
_NATIVE_CODE = {"bpt": "", "ept": "", "it": "", "ph": " ", "ut": " "}


def read_tmx(path: StrPath, source_lang: str, target_lang: str) -> Iterator[tuple[str, str]]:
    """Yields a pair for each unit, with an empty side for a language that the unit lacks."""
    languages: set[str] = set()
    is_found = False
    for unit in _units(path):
        segments = {
            variant.get(_XML_LANG) or variant.get("lang", ""): variant.find("{*}seg")
            for variant in unit.iterfind("{*}tuv")
        }
        languages.update(segments)
        source = pick_language(source_lang, segments)
        target = pick_language(target_lang, [tag for tag in segments if tag != source])
        is_found |= source is not None and target is not None
        yield _words(segments.get(source)), _words(segments.get(target))
    if not is_found:
        raise LexselError(
            f"{path} has no unit in both {source_lang} and {target_lang}; "
            f"its languages are: {', '.join(sorted(languages)) or 'none'}"
        )


def _units(path: StrPath) -> Iterator[Any]:
    """Streams the <tu> elements. The parser fetches nothing, and limits nesting and entities."""
    with open_binary(path) as stream:
        events = etree.iterparse(
            stream, tag="{*}tu", resolve_entities="internal", remove_comments=True, remove_pis=True
        )
        try:
            for _, unit in events:
                yield unit
                unit.clear()
                while unit.getprevious() is not None:
                    del unit.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise LexselError(f"{path}, line {error.lineno}: broken XML: {error.msg}") from None


def _words(element: Any) -> str:
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        stand_in = _NATIVE_CODE.get(etree.QName(child).localname)
        parts += [_words(child) if stand_in is None else stand_in, child.tail or ""]
    return "".join(parts)
