"""Language tags, and the names that people head a column with."""

import re
from collections.abc import Iterable

from lexsel.errors import LexselError

_NAMES = {
    "ar": "arabic",
    "ca": "catalan català",
    "cs": "czech",
    "da": "danish",
    "de": "german deutsch alemán",
    "el": "greek",
    "en": "english inglés englisch anglais",
    "es": "spanish español spanisch espagnol",
    "fi": "finnish",
    "fr": "french français francés",
    "hi": "hindi",
    "it": "italian italiano",
    "ja": "japanese",
    "ko": "korean",
    "nl": "dutch nederlands",
    "pl": "polish",
    "pt": "portuguese português",
    "ru": "russian русский",
    "sv": "swedish",
    "tr": "turkish",
    "uk": "ukrainian",
    "zh": "chinese",
}


def check_language(name: str, tag: object) -> str:
    """Returns `tag` if it has the shape of "en" or "pt-BR"."""
    if not isinstance(tag, str) or not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*", tag):
        raise LexselError(f"{name} must be a language code such as en or pt-BR, not {tag!r}")
    return tag


def base_language(tag: str) -> str:
    """The language without its region or script: "pt" for "pt-BR"."""
    return re.split("[-_]", tag.lower())[0]


def pick_language(wanted: str, tags: Iterable[str]) -> str | None:
    """The tag that is `wanted` in any spelling, or else the first of the same base language."""
    related = [tag for tag in tags if base_language(tag) == base_language(wanted)]
    exact = [tag for tag in related if _plain(tag) == _plain(wanted)]
    return next(iter(exact + related), None)


def column_aliases(source_lang: str, target_lang: str) -> dict[str, str]:
    """Maps the lower-case headings that people give the two sides to "source" and "target"."""
    aliases = dict.fromkeys(["word", "term", "original", "src", "source text"], "source")
    aliases |= dict.fromkeys(["translation", "tgt", "target text"], "target")
    for tag, column in (target_lang, "target"), (source_lang, "source"):
        names = _NAMES.get(base_language(tag), "").split()
        aliases |= dict.fromkeys([base_language(tag), *names], column)
    return aliases | {_plain(target_lang): "target", _plain(source_lang): "source"}


def _plain(tag: str) -> str:
    return tag.lower().replace("_", "-")
