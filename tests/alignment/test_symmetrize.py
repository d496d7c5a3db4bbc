import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsel import LexselError
from lexsel.alignment._symmetrize import symmetrize

choices = st.dictionaries(st.integers(0, 7), st.integers(0, 7))


def grow_diag_final_and(forward, reverse):
    links = set(forward) & set(reverse)
    candidates = sorted(forward, key=lambda link: link[1]) + sorted(reverse)

    def unlinked(i, j):
        return all(i != a for a, _ in links), all(j != b for _, b in links)

    for _ in candidates:
        for i, j in candidates:
            if any(unlinked(i, j)) and any(abs(i - a) <= 1 >= abs(j - b) for a, b in links):
                links.add((i, j))
    for i, j in candidates:
        if all(unlinked(i, j)):
            links.add((i, j))
    return links


@given(choices, choices)
def test_each_method_matches_its_definition(source_of, target_of):
    forward, reverse = {(i, j) for j, i in source_of.items()}, set(target_of.items())
    expected = {
        "forward": forward,
        "reverse": reverse,
        "intersect": forward & reverse,
        "union": forward | reverse,
        "grow-diag-final-and": grow_diag_final_and(forward, reverse),
    }
    for method, links in expected.items():
        assert symmetrize(forward, reverse, method) == sorted(links)


@pytest.mark.parametrize("forward", [[(0, 2000)], [(-1, 0)], [(0, 0), (1, 0)]])
def test_links_that_no_direction_could_give_are_refused(forward):
    with pytest.raises(LexselError):
        symmetrize(forward, [], "union")
