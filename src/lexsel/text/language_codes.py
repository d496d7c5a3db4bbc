"""Language tags, and the names that people head a column with."""

import re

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


def names_of(tag: str) -> list[str]:
    """Lower-case ways to name the language."""
    return [tag.lower(), base_language(tag), *_NAMES.get(base_language(tag), "").split()]
