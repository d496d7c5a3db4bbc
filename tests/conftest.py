from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import lexsel
from lexsel import _simd
from lexsel.cli.main import main
from lexsel.context.methods import METHODS
from tests.world import DICTIONARY, parallel_text

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=_simd.available())
def simd_level(request):
    """Runs a test once for each build of the kernels that this CPU can run."""
    before = _simd.active()
    _simd.use(request.param)
    yield request.param
    _simd.use(before)


@pytest.fixture
def cli(capfd):
    """Runs a `lexsel` command in this process, and returns its status, out and err."""

    def run(*words):
        status = main([str(word) for word in words])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture(scope="module")
def client():
    """A Dask cluster of two worker processes, on loopback only."""
    from distributed import Client, LocalCluster

    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, **addresses)
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """The files of a made-up corpus and its dictionary."""
    folder = tmp_path_factory.mktemp("world")
    source, target = parallel_text()
    texts = {"source": "\n".join(source), "target": "\n".join(target), "dictionary": DICTIONARY}
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    return SimpleNamespace(**{name: folder / name for name in texts})


@pytest.fixture(scope="session")
def model(world):
    """A model of the made-up corpus with every method, and `senses` as its default."""
    return lexsel.train(
        [(world.source, world.target)],
        source_lang="en",
        target_lang="es",
        dictionaries=world.dictionary,
        methods=["senses", *METHODS],
        dim=32,
        threads=1,
    )


@pytest.fixture(scope="session")
def model_path(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "world.lexsel"
    model.save(path)
    return path
