"""The aligner's model in plain float64, with the HMM's states spelt out."""

import numpy as np

REACH = 7
TENSION = 4
COGNATE_CHANCE = 0.1


def emissions(parameters, explained, given):
    """P(f | e) / P(f) for each explained word f (rows) and given word e, both `WORD` arrays."""
    counts = {}
    for owner, partner, count in zip(
        parameters.owners().tolist(), parameters.partners.tolist(), parameters.counts, strict=True
    ):
        counts[owner, partner] = counts[partner, owner] = float(count)
    units = parameters.units
    weights = np.empty((len(explained), len(given)))
    for row, f in enumerate(explained):
        for column, e in enumerate(given):
            is_cognate = f["spelling"] == e["spelling"]
            weight = 1 + is_cognate * COGNATE_CHANCE * float(units["rarity"][f["units"][-1]])
            for f_unit, e_unit in zip(f["units"][::-1], e["units"][::-1], strict=True):
                own = counts.get((f_unit, e_unit), 0) * float(units["weight"][e_unit])
                weight = own * units["rarity"][f_unit] + units["backoff"][e_unit] * weight
            weights[row, column] = weight
    return weights


def model1(parameters, explained, given):
    rows, columns = (np.arange(1, len(side) + 1) / (len(side) + 1) for side in (explained, given))
    prior = np.exp(-TENSION * np.abs(rows[:, None] - columns))
    weights = emissions(parameters, explained, given) * prior / prior.sum(axis=1, keepdims=True)
    nulls = parameters.units["null"][explained["units"][:, 0]]
    return weights / (weights.sum(axis=1) + nulls)[:, None]


def jump_classes(parameters, words):
    """One for each word, and for the boundaries on both sides."""
    side = words["units"][0, 0] % 2
    other = len(parameters.jumps_after) - 2 + side
    return [side, *(u if 2 <= u < other else other for u in words["units"][:, 0]), side]


def hmm(parameters, explained, given):
    """The posterior of each link, and for each step the expected count of each kind of jump."""
    size = len(given) + 2
    emitted = np.pad(emissions(parameters, explained, given), ((0, 1), (1, 1)))
    emitted[-1, -1] = 1
    nulls = np.append(parameters.units["null"][explained["units"][:, 0]], 0)
    classes = jump_classes(parameters, explained)
    jumps = parameters.jumps_after[classes[:-1]] * parameters.jumps_into[classes[1:]]
    near = [np.eye(size, k=distance) for distance in range(-REACH, REACH + 1)]
    kinds = np.array([*near, np.full((size, size), 1 / size)])
    moves = np.einsum("jk,kab,jb->jkab", jumps.astype(float), kinds, emitted)
    steps = moves.sum(axis=1) + nulls[:, None, None] * np.eye(size)

    alphas, betas = [np.eye(size)[0]], [np.ones(size)]
    for forward, backward in zip(steps, steps[::-1], strict=True):
        alphas.append(alphas[-1] @ forward)
        betas.insert(0, backward @ betas[0])
    paths = np.einsum("ja,jkab,jb->jkb", alphas[:-1], moves, betas[1:]) / alphas[-1].sum()
    return paths.sum(axis=1)[:-1, 1:-1], paths.sum(axis=2)
