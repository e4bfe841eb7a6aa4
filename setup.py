"""Builds every .pyx as a C++ extension. SANITIZE=1 adds ASan, UBSan and bounds checks."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SANITIZE = os.environ.get("SANITIZE") == "1"
SANITIZER_FLAGS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-wrapv"]
# Fused multiply-add would make scores differ between machines in their last bit.
COMPILE_FLAGS = ["-std=c++17", "-fsigned-char", "-ffp-contract=off"]
COMPILE_FLAGS += (
    ["-O1", "-g1", "-D_GLIBCXX_ASSERTIONS", *SANITIZER_FLAGS] if SANITIZE else ["-O2", "-g0"]
)

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        language="c++",
        include_dirs=["."],
        extra_compile_args=COMPILE_FLAGS,
        extra_link_args=SANITIZER_FLAGS if SANITIZE else [],
    )
    for package in ("colloc_fast", "taxonomy")
    for source in sorted(Path(package).rglob("*.pyx"))
]

# Cython's support code, compiled and imported once instead of with every extension.
RUNTIME = "colloc_fast._runtime"
extensions.append(Extension(RUNTIME, ["build/_runtime.c"], extra_compile_args=["-O2", "-g0"]))

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/sanitized" if SANITIZE else "build/cython",
        shared_utility_qualified_name=RUNTIME,
        compiler_directives={
            "language_level": 3,
            "boundscheck": SANITIZE,
            "initializedcheck": SANITIZE,
            "show_performance_hints": not SANITIZE,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "autotestdict": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
