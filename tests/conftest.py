from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from lexsel import _simd
from lexsel.cli.main import main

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
