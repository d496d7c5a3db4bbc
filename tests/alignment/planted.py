"""Made-up parallel text whose true links are known."""

import random
from typing import NamedTuple

from lexsel.evaluation.alignment import GoldLinks, score_alignment


class Planted(NamedTuple):
    source: list[str]
    target: list[str]
    links: list[list[tuple[int, int]]]

    def error_rate(self, links):
        return score_alignment(links, [GoldLinks(frozenset(own)) for own in self.links]).error_rate


def spell(number, alphabet):
    return "".join(alphabet[number // 7**place % 7] for place in range(3)) * 2


def source_word(number):
    return spell(number, "abcdefg")


def target_word(number):
    return spell(number, "птклмнр")


def planted(pairs, seed=1, words=120):
    """Word-for-word translations, with some neighbours swapped and a particle thrown in."""
    rng = random.Random(seed)
    text = Planted([], [], [])
    for _ in range(pairs):
        meanings = rng.sample(range(words), rng.randint(3, 14))
        order = list(range(len(meanings)))
        swapped = rng.randrange(len(order) - 1)
        order[swapped : swapped + 2] = order[swapped + 1], order[swapped]
        if rng.random() < 0.5:
            order.insert(rng.randrange(len(order)), None)
        text.source.append(" ".join(map(source_word, meanings)))
        text.target.append(" ".join("же" if i is None else target_word(meanings[i]) for i in order))
        text.links.append(sorted((i, j) for j, i in enumerate(order) if i is not None))
    return text
