"""Text with a planted answer."""

import numpy as np


def topic_sentences(count=1500, length=8, words=10):
    """Each sentence draws its words mostly from one of 4 topics; "t2w7" is word 7 of topic 2."""
    random = np.random.default_rng(0)
    shape = (count, length)
    strays, themes = random.integers(4, size=shape), random.integers(4, size=(count, 1))
    topics = np.where(random.random(shape) < 0.1, strays, themes)
    names = np.array([[f"t{topic}w{word}" for word in range(words)] for topic in range(4)])
    return names[topics, random.integers(words, size=shape)].tolist()
