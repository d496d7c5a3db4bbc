"""The four open word classes, as bits of a mask. A mask of 0 means that the class is unknown."""

import re

NOUN, VERB, ADJECTIVE, ADVERB = 1, 2, 4, 8
OTHER = 16

OPEN_CLASSES = {"n": NOUN, "v": VERB, "a": ADJECTIVE, "r": ADVERB}

_LABELS = {
    NOUN: "n noun nm nf nn nmf npl m f mf prop propn sust sustantivo",
    VERB: "v verb vb vi vt vr vtr verbo",
    ADJECTIVE: "a s adj adjective adjetivo",
    ADVERB: "r adv adverb adverbio",
    OTHER: "prep preposition adp pron pronoun conj conjunction art article det determiner num "
    "numeral particle interj interjection contraction phrase idiom proverb prefix suffix abbr",
}
_CLASSES = {label: mask for mask, labels in _LABELS.items() for label in labels.split()}
_SUSTANTIVO = re.compile(r"s\.|s[. ]*[mf]\b.*")  # A bare "s" is one of WordNet's adjectives.


def parse_part_of_speech(label: str) -> int:
    """The mask for a dictionary's label, such as "n", "Verb" or "n.f."."""
    label = label.lower().strip(' "')
    if _SUSTANTIVO.fullmatch(label):
        return NOUN
    words = label.replace(".", " ").split()
    if not words or label.startswith("a "):  # A note, such as "a kind of firm".
        return 0
    return _CLASSES.get(words[0], 0)
