"""A real cluster of two worker processes on loopback gives what threads give."""

import os
import signal

import numpy as np
import pytest
from distributed import Client

import lexsel
from lexsel import LexselError
from lexsel.alignment import bitext
from lexsel.text import reading
from tests.world import parallel_text

pytestmark = pytest.mark.unsanitized

TEXT = parallel_text(1000)


@pytest.fixture(autouse=True)
def _small_shards(monkeypatch):
    monkeypatch.setattr(bitext, "LEAST_CHUNK_CELLS", 40_000)
    monkeypatch.setattr(reading, "SENTENCES_PER_BLOCK", 300)


def tasks_run(client):
    return client.cluster.scheduler.n_tasks


def test_links_are_the_same(client):
    before = tasks_run(client)
    remote, local = lexsel.align(*TEXT, client=client), lexsel.align(*TEXT)
    assert remote == local
    assert np.array_equal(remote.probability, local.probability)
    assert tasks_run(client) > before + 50


def test_glove_is_the_same(client):
    remote, local = (
        lexsel.train_vectors(TEXT[0], "glove", dim=8, epochs=2, client=used)
        for used in (client, None)
    )
    assert (remote.words, remote.matrix.tobytes()) == (local.words, local.matrix.tobytes())


def test_classes_are_the_same(client):
    remote, local = (lexsel.train_word_classes(TEXT[0], 4, client=used) for used in (client, None))
    assert dict(remote) == dict(local)


@pytest.mark.parametrize("stage", ["Aligning", "Counting links"])
def test_a_killed_worker_changes_nothing(client, tmp_path, stage):
    client.wait_for_workers(2)
    victims = list(client.run(os.getpid).values())[:1]

    def kill_one(name, done, total):
        if name == stage and done and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    corpora = [(TEXT[0][start::10], TEXT[1][start::10]) for start in range(10)]
    options = {"source_lang": "en", "target_lang": "es", "methods": "direct"}
    lexsel.train(corpora, **options, client=client, progress=kill_one).save(tmp_path / "remote")
    lexsel.train(corpora, **options).save(tmp_path / "local")
    assert not victims
    assert (tmp_path / "remote").read_bytes() == (tmp_path / "local").read_bytes()


def test_a_workers_error_reaches_the_caller(client):
    with pytest.raises(LexselError, match="a sentence must be a string"):
        lexsel.align([3], ["a"], client=client)


def test_the_command_takes_an_address(client, cli, world):
    before = tasks_run(client)
    remote = cli("align", world.source, world.target, "--scheduler", client.scheduler.address)
    assert (remote.status, remote.out) == (0, cli("align", world.source, world.target).out)
    assert tasks_run(client) > before


def test_tokens_may_come_from_generators(client):
    vectors = lexsel.train_vectors((iter("ab") for _ in range(9)), dim=2, client=client)
    assert vectors.words == ["a", "b"]


def test_a_lost_connection_is_a_clear_error(client):
    def hang_up(stage, done, total):
        if done:
            own.close()

    with Client(client.scheduler.address, set_as_default=False) as own:
        with pytest.raises(ConnectionError, match="cluster could not finish"):
            lexsel.align(*TEXT, client=own, progress=hang_up)
        with pytest.raises(LexselError, match="client is closed"):
            lexsel.align(*TEXT, client=own)


def test_an_address_is_no_client():
    with pytest.raises(LexselError, match=r"client must be a distributed\.Client"):
        lexsel.align(*TEXT, client="tcp://127.0.0.1:8786")
