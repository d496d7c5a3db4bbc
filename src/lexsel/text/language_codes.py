"""Language tags, and the names that people head a column with."""

import re
from collections.abc import Iterable

from lexsel.errors import LexselError

_NAMES = {
    "ar": "arabic",
    "ca": "catalan català",
    "cs": "czech",
    "da": "danish",
    "de": "german deutsch alemán deu ger",
    "el": "greek",
    "en": "english inglés englisch anglais eng",
    "es": "spanish español spanisch espagnol spa",
    "fi": "finnish",
    "fr": "french français francés fra fre",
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
    return re.split("[-_@]", tag.lower())[0]


def pick_language(wanted: str, tags: Iterable[str]) -> str | None:
    """The tag that is `wanted` in any spelling, or else the first of the same base language."""
    related = [tag for tag in tags if base_language(tag) == base_language(wanted)]
    exact = [tag for tag in related if _plain(tag) == _plain(wanted)]
    return next(iter(exact + related), None)


def language_names(tag: str) -> list[str]:
    """What people call the language, as far as that is listed."""
    return _NAMES.get(base_language(tag), "").split()


def _plain(tag: str) -> str:
    return tag.lower().replace("_", "-")
