"""The four open word classes, as bits of a mask. A mask of 0 means that the class is unknown."""

NOUN, VERB, ADJECTIVE, ADVERB = 1, 2, 4, 8
OTHER = 16

OPEN_CLASSES = {"n": NOUN, "v": VERB, "a": ADJECTIVE, "r": ADVERB}

_LABELS = {
    NOUN: "n noun nm nf nn nmf npl m f mf prop propn sustantivo",
    VERB: "v verb vb vi vt vr vtr verbo",
    ADJECTIVE: "a s adj adjective adjetivo",
    ADVERB: "r adv adverb adverbio",
    OTHER: "prep preposition adp pron pronoun conj conjunction art article det determiner num "
    "numeral particle interj interjection contraction phrase idiom proverb prefix suffix abbr",
}
_CLASSES = {label: mask for mask, labels in _LABELS.items() for label in labels.split()}


def parse_part_of_speech(label: str) -> int:
    """The mask for a dictionary's label, such as "n", "Verb" or "n.f."."""
    words = label.lower().replace(".", " ").replace('"', " ").split()
    return _CLASSES.get(words[0], 0) if words else 0
