"""Nearest neighbours by cosine. This is the one module that uses FAISS."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeAlias

import faiss
import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexsel.parallel import for_each, spans, thread_count

Found: TypeAlias = tuple[NDArray[np.float32], NDArray[np.int64]]

COSINE = faiss.METRIC_INNER_PRODUCT  # Of unit vectors.
HNSW_LINKS = 32
HNSW_BUILD_BREADTH = 80
HNSW_SEARCH_BREADTH = 64
ROWS_PER_ADDITION = 1000
WALKS_PER_TASK = 100
MATRIX_QUERIES = 4
PRODUCTS_PER_ROUND = 16_000_000_000
MIN_PRODUCTS_PER_THREAD = 4_000_000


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
    ) -> Found:
        """The cosines and row numbers of each query's neighbours, best first; -1 is none."""
        threads = thread_count(threads)
        unit_queries = unit_rows(queries)
        if approximate:
            return self._walk_graph(unit_queries, k, threads)
        rounds = spans(len(unit_queries), PRODUCTS_PER_ROUND // (self.unit.size + 1) + 1)
        with _multiplying_matrices(len(unit_queries) >= MATRIX_QUERIES):
            parts = [self._scan(unit_queries[start:stop], k, threads) for start, stop in rounds]
        return _joined(parts, k)

    def _scan(self, queries: NDArray[np.float32], k: int, threads: int) -> Found:
        """Threads share out the rows, so that even one query uses them all."""

        def scan(span: tuple[int, int]) -> Found:
            with _without_openmp():
                cosines, rows = faiss.knn(queries, self.unit[slice(*span)], k, COSINE)
            return cosines, np.where(rows < 0, rows, rows + span[0])

        share = max(len(self.unit) // threads, MIN_PRODUCTS_PER_THREAD // queries.size) + 1
        shards = spans(len(self.unit), share) or [(0, 0)]
        parts: list[Found] = []
        for_each(scan, shards, len(shards), parts.append)
        cosines, rows = (np.hstack(side) for side in zip(*parts, strict=True))
        best = np.argsort(-cosines, kind="stable")[:, :k]
        return np.take_along_axis(cosines, best, 1), np.take_along_axis(rows, best, 1)

    def _walk_graph(self, queries: NDArray[np.float32], k: int, threads: int) -> Found:
        graph = self._graph = self._graph or self._build_graph(threads)
        breadth = faiss.SearchParametersHNSW()
        breadth.efSearch = max(HNSW_SEARCH_BREADTH, 2 * k)

        def walk(span: tuple[int, int]) -> Found:
            with _without_openmp():
                return graph.search(queries[slice(*span)], k, params=breadth)

        tasks = spans(len(queries), WALKS_PER_TASK)
        parts: list[Found] = []
        for_each(walk, tasks, threads if len(tasks) > 1 else 1, parts.append)
        return _joined(parts, k)

    def _build_graph(self, threads: int) -> faiss.IndexHNSWFlat:
        graph = faiss.IndexHNSWFlat(self.unit.shape[1], HNSW_LINKS, COSINE)
        graph.hnsw.efConstruction = HNSW_BUILD_BREADTH
        # OpenMP's threads belong to the thread that starts them, and end with it.
        with ThreadPoolExecutor(
            1, initializer=faiss.omp_set_num_threads, initargs=(threads,)
        ) as owner:
            for start, stop in spans(len(self.unit), ROWS_PER_ADDITION):
                owner.submit(graph.add, self.unit[start:stop]).result()
        return graph


def _joined(parts: list[Found], k: int) -> Found:
    nothing = np.empty((0, k), np.float32), np.empty((0, k), np.int64)
    cosines, rows = (np.vstack(side) for side in zip(nothing, *parts, strict=True))
    return cosines, rows


@contextmanager
def _multiplying_matrices(is_wanted: bool) -> Iterator[None]:
    """Left alone, FAISS reads all the rows again for each query, in batches of up to hundreds."""
    before = faiss.cvar.distance_compute_blas_threshold
    faiss.cvar.distance_compute_blas_threshold = 0 if is_wanted else before
    try:
        yield
    finally:
        faiss.cvar.distance_compute_blas_threshold = before


@contextmanager
def _without_openmp() -> Iterator[None]:
    """Keeps FAISS on this thread. A forked child would wait forever for OpenMP's other threads."""
    before = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(before)
