"""Builds the Cython extensions, and the vector kernels once for each instruction set.

LEXSEL_DEBUG=1 in the environment turns Cython's bounds checks on, and
LEXSEL_SANITIZE=address,undefined builds with those sanitizers.
"""

import os
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

DEBUG = os.environ.get("LEXSEL_DEBUG") == "1"
SANITIZERS = [f"-fsanitize={names}"] if (names := os.environ.get("LEXSEL_SANITIZE")) else []
FLAGS = ["-O1", "-g1", *SANITIZERS, "-fno-sanitize-recover=all"] if SANITIZERS else ["-O3", "-g0"]
FLAGS += ["-fno-math-errno", "-ffp-contract=fast", "-fvisibility=hidden"]
BASELINE = {"baseline": []}
X86_LEVELS = BASELINE | {
    "avx2": ["-mavx2", "-mfma"],
    "avx512": ["-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mfma"],
}


class BuildWithKernels(build_ext):
    """Links every level of csrc/NAME.c into each extension that includes csrc/NAME.h."""

    def build_extension(self, extension: Extension) -> None:
        if self._levels() is X86_LEVELS:
            extension.define_macros = [*extension.define_macros, ("X86_LEVELS", None)]
        included = {Path(header).stem for header in extension.depends}
        families = [str(path) for path in Path("csrc").glob("*.c") if path.stem in included]
        if families:
            extension.depends += [*families, "csrc/simd.h", "csrc/dispatch.h"]
            if self._is_stale(extension):
                extension.extra_objects = self._compile_levels(families, extension)
        super().build_extension(extension)

    def _levels(self) -> dict[str, list[str]]:
        return X86_LEVELS if self.plat_name.endswith("x86_64") else BASELINE

    def _is_stale(self, extension: Extension) -> bool:
        built = Path(self.get_ext_fullpath(extension.name))
        newest = max(Path(path).stat().st_mtime for path in extension.sources + extension.depends)
        return bool(self.force) or not built.exists() or built.stat().st_mtime < newest

    def _compile_levels(self, sources: list[str], extension: Extension) -> list[str]:
        objects = []
        for level, flags in self._levels().items():
            objects += self.compiler.compile(
                sources,
                output_dir=str(Path(self.build_temp, extension.name, level)),
                macros=[*extension.define_macros, ("LEVEL", level)],
                extra_postargs=FLAGS + flags,
            )
        return objects


setup(
    cmdclass={"build_ext": BuildWithKernels},
    options={"build_ext": {"parallel": os.cpu_count()}},
    ext_modules=cythonize(
        Extension(
            "*",
            ["src/**/*.pyx"],
            include_dirs=["csrc", numpy.get_include()],
            extra_compile_args=FLAGS,
            extra_link_args=SANITIZERS,
        ),
        build_dir="build/cython-debug" if DEBUG else "build/cython",
        include_path=["src", "csrc"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": DEBUG,
            "initializedcheck": DEBUG,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
)
