import itertools
import threading

import pytest

from lexsel import LexselError
from lexsel.parallel import for_each, thread_count


@pytest.mark.parametrize("threads", [1, 4])
def test_results_keep_their_order(threads):
    results = []
    for_each(str, range(50), threads, results.append)
    assert results == [str(number) for number in range(50)]


def test_an_error_stops_endless_work_and_leaves_no_thread():
    before = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        for_each(abs, itertools.count(-9), 3, lambda result: 1 / result)
    assert threading.active_count() == before


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2", 10**6])
def test_a_bad_thread_count_is_named(threads):
    with pytest.raises(LexselError, match="threads"):
        thread_count(threads)
