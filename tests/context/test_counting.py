"""The counting methods, against plain references and on structure planted in made-up text."""

import math
import random
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import lexsel
from lexsel import CountOptions, LexselError, Vectors
from lexsel.context import clusters, cooccurrence, neighbours, transfer
from lexsel.context.counts.tables import context_count
from lexsel.context.methods import METHODS
from lexsel.text._word_index import EDGE
from lexsel.workspace import Workspace

SHARING = ["clusters", "cooccurrence", "cooccurrence-classes", "transfer", "neighbours"]
CONTEXTS = [f"c{kind}{letter}" for kind in "xy" for letter in "bcdfgh"]
USUAL = [
    f"su{letter}q" for letter in "bcdfghjklmnp"
]  # Their translation follows the context's kind.
CONTRARY = [f"so{letter}q" for letter in "bcdfg"]  # Theirs follows its last letter.
CENTRES = USUAL + CONTRARY
SPARSE = USUAL[0], CONTRARY[0]
WITHHELD = "cxh", "cyb"  # Never seen with the sparse centres.


def planted(centre, context):
    is_first = context[1] == "x" if centre in USUAL else context[2] in "bcd"
    return f"t{centre}{'w' if is_first else 'z'}"


def made_up_text():
    rng = random.Random(0)
    for centre, context in product(CENTRES, CONTEXTS):
        if centre in SPARSE and context in WITHHELD:
            continue
        is_rare = centre not in SPARSE and rng.random() < 0.15
        for _ in range(2 if is_rare else rng.randint(8, 24)):
            stray = f"t{centre}{rng.choice('wzk')}"
            translation = planted(centre, context) if rng.random() < 0.85 else stray
            after = centre[:2] + "zz"
            yield f"{context} {centre} {after} .", f"t{context} {translation} t{after} ."


class Corpus:
    """Training data, and its links as plain counts: `counts[s][c][t]`."""

    def __init__(self, pairs):
        with pytest.MonkeyPatch.context() as patch:
            prior = METHODS["prior"]
            patch.setitem(METHODS, "prior", lambda data: prior(vars(self).setdefault("data", data)))
            text = tuple(map(list, zip(*pairs, strict=True)))
            self.prior = lexsel.train(
                [text], source_lang="en", target_lang="es", methods="prior", dim=32, threads=1
            )
        self.index, links = self.data.lexicon.source, self.data.links
        self.counts = defaultdict(lambda: defaultdict(Counter))
        for place, candidate in zip(links.positions, links.candidates, strict=True):
            before, word = links.tokens[place - 1 : place + 1]
            context = "" if before == EDGE else self.index.forms[before >> 1]
            target = self.data.lexicon.targets[self.data.lexicon.candidate_targets[candidate]]
            self.counts[self.index.forms[word >> 1]][context][target] += 1
        self.counts = {centre: dict(seen) for centre, seen in self.counts.items()}
        self.ambiguous = {
            centre: seen for centre, seen in self.counts.items() if len(pooled(seen.values())) > 1
        }

    def lemma(self, word):
        return self.index.lemmas[self.index.forms.find(word)] if word else EDGE

    def fit(self, method, **options):
        options = {"substitute_count": 5, "substitute_distance": 0.3} | options
        data = replace(
            self.data, options=replace(self.data.options, counts=CountOptions(**options))
        )
        return lexsel.Model(replace(self.prior.contents, scorers={method: METHODS[method](data)}))

    def smoothed(self, centre, counts, base=None, smoothing=CountOptions.smoothing):
        base = base or answer(self.prior, centre, "")
        counts = {word: count for word, count in counts.items() if count > 0}
        reserve, samples = smoothing * len(counts), sum(counts.values())
        if not samples:
            return base
        return {t: (counts.get(t, 0) + reserve * p) / (samples + reserve) for t, p in base.items()}

    def weighted_mean(self, centre, context, weights):
        """The paper's estimate with all its samples behind it, or else `direct`."""
        seen = self.counts[centre]
        weights = {c: w for c, w in weights.items() if c in seen} or {context: 1}
        samples = sum(seen[c].total() for c in weights if c in seen)
        mean = mixture(seen, weights)
        return self.smoothed(centre, {t: samples * p / mean.total() for t, p in mean.items()})


def answer(model, centre, context):
    return dict(model.translate(f"{context} {centre}", centre, k=64))


def pooled(counters):
    return sum(counters, Counter())


def shares(counts):
    return Counter({word: count / counts.total() for word, count in counts.items()})


def mixture(seen, weights):
    found = [(shares(seen[c]), weight) for c, weight in weights.items() if c in seen]
    return pooled(Counter({t: weight * p for t, p in mix.items()}) for mix, weight in found)


def assert_matches(model, reference):
    for centre, context in product(CENTRES, [*CONTEXTS, "", "unheard"]):
        assert answer(model, centre, context) == pytest.approx(reference(centre, context), abs=1e-5)


@pytest.fixture(scope="module")
def corpus():
    corpus = Corpus(list(made_up_text()))
    matrix = np.random.default_rng(0).normal(size=(len(CONTEXTS), 8))
    matrix[:, 0] = [4 if context[1] == "x" else -4 for context in CONTEXTS]
    corpus.data = replace(corpus.data, source_vectors=lambda: Vectors(CONTEXTS, matrix))
    return corpus


@pytest.fixture(autouse=True)
def small_scale(monkeypatch):
    monkeypatch.setattr(clusters, "LARGEST_SHARE", 0.6)
    monkeypatch.setattr(cooccurrence, "CLOSEST", 5)
    monkeypatch.setattr(cooccurrence, "LEAST_SHARED_ENTRIES", 2)
    monkeypatch.setattr(cooccurrence, "CLASSES", 5)
    monkeypatch.setattr(cooccurrence, "ROWS_PER_CHUNK", 5)
    monkeypatch.setattr(neighbours, "NEAREST", 4)
    monkeypatch.setattr(transfer, "SIMILAR_WORDS", 15)
    monkeypatch.setattr(transfer, "INFORMATIVE_WORDS", 4)


@pytest.mark.parametrize("method", SHARING)
@pytest.mark.parametrize("context", WITHHELD)
def test_an_unseen_context_acts_like_its_kind(corpus, method, context):
    centre = USUAL[0]
    right = planted(centre, context)
    prior = answer(corpus.prior, centre, context)[right]
    assert answer(corpus.fit("direct"), centre, context)[right] == prior
    assert answer(corpus.fit(method), centre, context)[right] > prior + 0.1


@pytest.mark.parametrize("method", ["cooccurrence-classes", "transfer"])
def test_what_holds_for_most_words_is_not_forced_on_the_rest(corpus, method):
    centre, general, particular = CONTRARY[0], corpus.fit("cooccurrence"), corpus.fit(method)
    general_share, share = (
        sum(answer(model, centre, context)[planted(centre, context)] for context in WITHHELD)
        for model in (general, particular)
    )
    assert share > general_share + 0.2


@pytest.mark.parametrize("smoothing", [0, 0.5, 8])
def test_direct(corpus, smoothing, simd_level):
    def reference(centre, context):
        return corpus.smoothed(centre, corpus.counts[centre].get(context, {}), None, smoothing)

    assert_matches(corpus.fit("direct", smoothing=smoothing), reference)


def test_clusters_pool_their_counts(corpus):
    model = corpus.fit("clusters")
    table = model.contents.scorers["clusters"].counts[0].substitutes
    cluster_of = dict(zip(table.lists.contexts + EDGE, table.contexts, strict=True))
    assert table.contexts.min() >= context_count(corpus.data.lexicon)

    def reference(centre, context):
        own = cluster_of.get(corpus.lemma(context)) if context != "unheard" else None
        seen = corpus.counts[centre]
        kin = [seen[other] for other in seen if cluster_of[corpus.lemma(other)] == own]
        return corpus.smoothed(centre, pooled(kin))

    assert_matches(model, reference)


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(0, 9), min_size=6, max_size=6), min_size=2, max_size=9))
def test_no_move_lowers_the_entropy_of_a_split(rows):
    counts = np.array(rows).reshape(-1, 2, 3)  # Contexts, centres, translations.

    def entropy(halves):
        centres = [centre for half in (0, 1) for centre in counts[halves == half].sum(axis=0)]
        return -sum(n * math.log(n / centre.sum()) for centre in centres for n in centre if n)

    matrix = csr_array(np.hstack([counts.sum(axis=2), rows]))
    halves = clusters.split(matrix, np.repeat([1.0, -1.0], [2, 6]))
    assert set(halves) == {0, 1}
    for move in np.eye(len(rows), dtype=int):
        assert entropy(halves ^ move) > entropy(halves) - 1e-5


@pytest.mark.parametrize("method", ["cooccurrence", "cooccurrence-classes"])
def test_cooccurrence(corpus, method):
    classes = cooccurrence.brown_classes(corpus.data) * (method != "cooccurrence")

    def reference(centre, context):
        group = classes[corpus.lemma(centre)]
        kin = [seen for s, seen in corpus.ambiguous.items() if classes[corpus.lemma(s)] == group]
        co = Counter()
        for other in set(CONTEXTS) - {context}:
            both = [(shares(s[context]), shares(s[other])) for s in kin if {context, other} <= {*s}]
            if len(both) >= cooccurrence.LEAST_SHARED_ENTRIES:
                co[other] = np.mean([sum(p[t] * q[t] for t in p) for p, q in both])
        weights = {context: 1} | dict(co.most_common(cooccurrence.CLOSEST))
        return corpus.weighted_mean(centre, context, weights)

    assert_matches(corpus.fit(method), reference)


@pytest.mark.parametrize(("least", "distance"), [(5, 0.2), (9, 0.1), (1, 0.5)])
def test_transfer(corpus, least, distance):
    words = dict(sorted(corpus.ambiguous.items(), key=lambda item: corpus.lemma(item[0])))
    known = {s: {c for c in seen if seen[c].total() >= least} for s, seen in words.items()}
    spread = {s: shares(Counter({c: n.total() for c, n in words[s].items()})) for s in words}
    good = {
        s: {
            frozenset((a, b))
            for a, b in combinations(known[s], 2)
            if (shares(seen[a]) - shares(seen[b])).total() <= distance + 1e-9
        }
        for s, seen in words.items()
    }

    def informative(s):
        others = [other for other in words if other != s and len(known[other]) > 1]
        likeness = {
            o: sum(math.sqrt(p * spread[o][c]) for c, p in spread[s].items()) for o in others
        }
        similar = dict(Counter(likeness).most_common(transfer.SIMILAR_WORDS))
        common = Counter({o: len(good[s] & good[o]) for o in others if o in similar})
        best = common.most_common(transfer.INFORMATIVE_WORDS)
        return [other for other, pairs in best if pairs >= transfer.LEAST_COMMON_PAIRS]

    def reference(s, context):
        weights = Counter()
        is_rare = words[s].get(context, Counter()).total() < min(least, transfer.ENOUGH)
        for other in informative(s) if is_rare else ():
            proposal = [c for c in known[s] if {c, context} in good[other]]
            verdicts = [{a, b} in good[s] for a, b in combinations(proposal, 2)]
            for c in proposal:
                if sum({c, rest} in good[s] for rest in proposal) > (len(proposal) - 1) / 2:
                    weights[c] += np.mean(verdicts)
        return corpus.weighted_mean(s, context, weights)

    model = corpus.fit("transfer", substitute_count=least, substitute_distance=distance)
    assert_matches(model, reference)


def test_neighbours(corpus):
    matrix = corpus.data.source_vectors().matrix
    centred = matrix - matrix.mean(axis=0)
    unit = dict(zip(CONTEXTS, centred / np.linalg.norm(centred, axis=1)[:, None], strict=True))

    def reference(centre, context):
        seen = corpus.counts[centre]
        own, weights = seen.get(context, Counter()), {}
        if context in unit and own.total() < neighbours.ENOUGH:
            cosines = Counter({c: unit[c] @ unit[context] for c in unit if c != context})
            for other, cosine in cosines.most_common(neighbours.NEAREST):
                if cosine >= neighbours.LEAST_COSINE:
                    weights[other] = neighbours.SAMPLES * cosine**neighbours.COSINE_POWER
        return corpus.smoothed(centre, own, corpus.smoothed(centre, mixture(seen, weights)))

    assert_matches(corpus.fit("neighbours"), reference)


@pytest.mark.parametrize("method", ["cooccurrence", "neighbours"])
def test_threads_do_not_change_the_tables(corpus, method):
    one, many = (
        METHODS[method](replace(corpus.data, workspace=Workspace(n))).counts[0] for n in (1, 3)
    )
    np.testing.assert_array_equal(one.substitutes.contexts, many.substitutes.contexts)
    np.testing.assert_array_equal(one.substitutes.weights, many.substitutes.weights)


@pytest.mark.parametrize("method", ["direct", *SHARING])
def test_a_corpus_with_nothing_to_share(method):
    corpus = Corpus([("dog", "perro"), ("red dog", "perro rojo"), ("cat", "gato")] * 3)
    assert corpus.fit(method).translate("red cat", "cat") == [("gato", pytest.approx(1))]


def test_counts_do_not_favour_a_stranger(model):
    ranked = model.translate("wet bank", "bank", candidates=["perro", "orilla"], method="direct")
    assert ranked[0] == ("orilla", pytest.approx(1, abs=0.01))


@pytest.mark.parametrize(
    "option", [{"smoothing": -1}, {"substitute_count": 0}, {"substitute_distance": math.nan}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(LexselError, match=next(iter(option))):
        CountOptions(**option)


def test_the_command_can_train_without_smoothing(cli, world, tmp_path):
    languages = "--source-lang", "en", "--target-lang", "es"
    options = "--methods", "direct", "--smoothing", 0, "-o", tmp_path / "model"
    assert cli("train", "--bitext", world.source, world.target, *languages, *options).status == 0
    best = lexsel.load(tmp_path / "model").translate("wet bank", "bank")[0]
    assert best == ("orilla", pytest.approx(1))
