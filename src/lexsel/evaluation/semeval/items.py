"""Reads the sentences of a task from its XML."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from lexsel.errors import LexselError, as_list
from lexsel.files import Paths, StrPath, open_binary
from lexsel.text.parts_of_speech import OPEN_CLASSES


class Key(NamedTuple):
    """Names an item, as in ("bank.n", "12")."""

    headword: str
    id: str


class Item(NamedTuple):
    """One use of a headword, at the characters `span` of its sentence."""

    key: Key
    sentence: str
    span: tuple[int, int]

    @property
    def lemma(self) -> str:
        return self.key.headword.partition(".")[0]

    @property
    def pos(self) -> str | None:
        label = self.key.headword.rpartition(".")[2]
        return label if label in OPEN_CLASSES else None


def read_items(paths: Paths) -> list[Item]:
    """Reads one file, or several as in 2013, when each headword had its own."""
    items: dict[Key, Item] = {}
    for path in as_list(paths):
        for instance in _instances(path):
            try:
                item = _item(instance)
                if items.setdefault(item.key, item) is not item:
                    raise LexselError(f"{' '.join(item.key)} is listed twice")
            except LexselError as error:
                raise LexselError(f"{path}, line {instance.sourceline}: {error}") from None
    return list(items.values())


def _instances(path: StrPath) -> list[Any]:
    # The 2010 file names a DTD, which is never fetched, nor is any other outside entity.
    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True)
    with open_binary(path) as stream:
        data = stream.read()
    try:
        instances = list(etree.fromstring(data, parser).iter("{*}instance"))
    except etree.XMLSyntaxError as error:
        raise LexselError(f"{path}, line {error.lineno}: broken XML: {error.msg}") from None
    if not instances:
        raise LexselError(f"{path} has no <instance> element, so it is not a SemEval task's XML")
    return instances


def _item(instance: Any) -> Item:
    lexelt: Any = next(instance.iterancestors("{*}lexelt"), {})
    key = Key(lexelt.get("item", "").strip(), instance.get("id", "").strip())
    if len(key.headword.split()) != 1 or len(key.id.split()) != 1:
        raise LexselError(
            'an <instance> needs an id, inside a <lexelt item="lemma.pos">, both without spaces'
        )
    head = instance.find("{*}context/{*}head")  # A few sentences of 2013 mark a second one.
    word = "" if head is None else "".join(head.itertext())
    if not word.strip():
        raise LexselError(f"{' '.join(key)} needs a <context> with a word marked by <head>")
    start = sum(map(len, _texts_before(head)))
    return Item(key, "".join(head.getparent().itertext()), (start, start + len(word)))


def _texts_before(element: Any) -> Iterator[str]:
    yield element.getparent().text or ""
    for sibling in element.itersiblings(preceding=True):
        yield from sibling.itertext()
        yield sibling.tail or ""
