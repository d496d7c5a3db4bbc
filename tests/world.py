"""Made-up parallel text in which the topic, and the word before, decide what "bank" means."""

import random


def _pairs(text):
    return dict(pair.replace("_", " ").split(":") for pair in text.split())


TOPICS = {
    "banco": _pairs("money:dinero loan:préstamo debt:deuda coin:moneda tax:impuesto price:precio"),
    "orilla": _pairs("river:río water:agua fish:pez boat:barco mud:barro lake:lago"),
}
ADJECTIVES = {
    "banco": _pairs("rich:rico central:central private:privado"),
    "orilla": _pairs("green:verde steep:empinado wet:húmedo"),
}
NEUTRAL = _pairs("house:casa dog:perro tree:árbol book:libro road:camino Paris:París city:ciudad")

DICTIONARY = """\
source\ttarget\tpos\tgloss\tcount
bank\tbanco\tn\ta place for money and a loan\t5
bank\torilla\tn\tmud by a river or lake\t2
bank\tladear\tv\t\t
heron\tgarza\tn\t\t
take\ttomar\tv\t\t
take off\tdespegar\tv\t\t
point of view\tpunto de vista\tn\t\t
viewpoint\tpunto de vista\tn\t\t
"""


def parallel_text(pairs=1500, seed=0):
    """Source sentences and their translations. Banco is twice as common as orilla."""
    rng = random.Random(seed)
    source, target = [], []
    for _ in range(pairs):
        sense = rng.choice(["banco", "banco", "orilla"])
        words = rng.sample(sorted(TOPICS[sense].items()), 3) + rng.sample(
            sorted(NEUTRAL.items()), 2
        )
        if rng.random() < 0.6:
            adjective, translated = rng.choice(sorted(ADJECTIVES[sense].items()))
            plural = rng.choice(["", "", "s"])
            words.append((f"{adjective} bank{plural}", f"{translated} {sense}{plural}"))
        if rng.random() < 0.1:
            words.append(("the viewpoint", "el punto de vista"))
        rng.shuffle(words)
        source.append(" ".join(word for word, _ in words) + ".")
        target.append(" ".join(word for _, word in words) + ".")
    return source, target
