"""Nearest neighbours by cosine. This is the one module that uses FAISS."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import faiss
import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexsel.parallel import for_each, spans, thread_count

HNSW_LINKS = 32
HNSW_BUILD_BREADTH = 80
HNSW_SEARCH_BREADTH = 96
ROWS_PER_ADDITION = 1000
PRODUCTS_PER_TASK = 4_000_000_000


def unit_rows(matrix: ArrayLike) -> NDArray[np.float32]:
    """Each row at length one. A zero row stays zero."""
    rows = np.asarray(matrix)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=np.float64))[:, None]
    unit = np.zeros(rows.shape, np.float32)
    np.divide(rows, np.where(lengths > 0, lengths, 1), out=unit)
    return unit


class NeighbourIndex:
    """Searches the rows of a matrix: all of them, or along an HNSW graph built on first use."""

    def __init__(self, matrix: NDArray[np.float32]) -> None:
        self.unit = unit_rows(matrix)
        self._graph: faiss.IndexHNSWFlat | None = None

    def search(
        self, queries: ArrayLike, k: int, *, approximate: bool = False, threads: int | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """The cosines and row numbers of each query's neighbours, best first; -1 is none."""
        threads = thread_count(threads)
        unit_queries = unit_rows(queries)
        cosines = np.empty((len(unit_queries), k), np.float32)
        rows = np.empty((len(unit_queries), k), np.int64)
        if approximate and self._graph is None:
            self._graph = self._build_graph(threads)

        def search_span(span: tuple[int, int]) -> None:
            part = slice(*span)
            with _without_openmp():
                cosines[part], rows[part] = self._search(unit_queries[part], k, approximate)

        tasks = spans(len(unit_queries), max(PRODUCTS_PER_TASK // max(self.unit.size, 1), 32))
        for_each(search_span, tasks, threads if len(tasks) > 1 else 1, lambda _: None)
        return cosines, rows

    def _search(
        self, queries: NDArray[np.float32], k: int, approximate: bool
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        if approximate and self._graph is not None:
            breadth = faiss.SearchParametersHNSW()
            breadth.efSearch = max(HNSW_SEARCH_BREADTH, 2 * k)
            cosines, rows = self._graph.search(queries, k, params=breadth)
        else:
            cosines, rows = faiss.knn(queries, self.unit, k, faiss.METRIC_INNER_PRODUCT)
        return cosines, rows

    def _build_graph(self, threads: int) -> faiss.IndexHNSWFlat:
        graph = faiss.IndexHNSWFlat(self.unit.shape[1], HNSW_LINKS, faiss.METRIC_INNER_PRODUCT)
        graph.hnsw.efConstruction = HNSW_BUILD_BREADTH
        # OpenMP's threads belong to the thread that starts them, and end with it.
        with ThreadPoolExecutor(
            1, initializer=faiss.omp_set_num_threads, initargs=(threads,)
        ) as owner:
            for start, stop in spans(len(self.unit), ROWS_PER_ADDITION):
                owner.submit(graph.add, self.unit[start:stop]).result()
        return graph


@contextmanager
def _without_openmp() -> Iterator[None]:
    """Keeps FAISS on this thread. A forked child would wait forever for OpenMP's other threads."""
    before = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(before)
