"""The four open word classes, as bits of a mask. A mask of 0 means that the class is unknown."""

NOUN, VERB, ADJECTIVE, ADVERB = 1, 2, 4, 8
OTHER = 16

OPEN_CLASSES = {"n": NOUN, "v": VERB, "a": ADJECTIVE, "r": ADVERB}

_NAMES = OPEN_CLASSES | {"": 0, "none": 0, "s": ADJECTIVE}
_NAMES |= {"noun": NOUN, "prop": NOUN, "propn": NOUN, "verb": VERB}
_NAMES |= {"adj": ADJECTIVE, "adjective": ADJECTIVE, "adv": ADVERB, "adverb": ADVERB}


def parse_part_of_speech(label: str) -> int:
    """The mask for a dictionary's label, such as "n", "Verb" or "adj."."""
    return _NAMES.get(label.strip(' ."').lower(), OTHER)
