"""Builds every .pyx as a C++ extension.

SANITIZE=1 adds ASan, UBSan and bounds checks. WHEEL_PLATFORM, a key of ZIG_TARGETS, builds with zig
for that platform and every Python from 3.11 on. Windows always does, so it needs no compiler.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ZIG_TARGETS = {
    "manylinux_2_17_x86_64": "x86_64-linux-gnu.2.17",
    "manylinux_2_17_aarch64": "aarch64-linux-gnu.2.17",
    "win_amd64": "x86_64-windows-gnu",
    "macosx_11_0_x86_64": "x86_64-macos.11.0",
    "macosx_11_0_arm64": "aarch64-macos.11.0",
}
PLATFORM = os.environ.get("WHEEL_PLATFORM", "win_amd64" if sys.platform == "win32" else "")
if PLATFORM and PLATFORM not in ZIG_TARGETS:
    sys.exit(f"WHEEL_PLATFORM must be one of {', '.join(ZIG_TARGETS)}")
FOR_WINDOWS = PLATFORM.startswith("win")

SANITIZE = os.environ.get("SANITIZE") == "1"
SANITIZER_FLAGS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-wrapv"]
# Fused multiply-add would make scores differ between machines in their last bit.
COMPILE_FLAGS = ["-std=c++17", "-fsigned-char", "-ffp-contract=off"]
COMPILE_FLAGS += (
    ["-O1", "-g1", "-D_GLIBCXX_ASSERTIONS", *SANITIZER_FLAGS] if SANITIZE else ["-O2", "-g0"]
)

# Python's headers are the same everywhere but for pyconfig.h. The stable ABI needs this much of it.
PYCONFIG = """
#include <stdio.h>
#include <sys/types.h>
#define HAVE_ERRNO_H 1
#define HAVE_STDDEF_H 1
#define HAVE_SSIZE_T 1
#define HAVE_WCHAR_H 1
#define SIZEOF_INT 4
#define SIZEOF_LONG __SIZEOF_LONG__
#define SIZEOF_LONG_LONG 8
#define SIZEOF_SIZE_T 8
#define SIZEOF_VOID_P 8
#define SIZEOF_WCHAR_T __SIZEOF_WCHAR_T__
#ifdef _WIN32
#define MS_WINDOWS
#define HAVE_DECLSPEC_DLL
#define Py_ENABLE_SHARED 1
#endif
"""


def zig(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "ziglang", *map(str, arguments)], check=True)


class BuildWithZig(build_ext):
    """zig brings each platform's C and C++ libraries; this supplies what is needed of Python."""

    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")) + (".pyd" if FOR_WINDOWS else ".abi3.so")

    def build_extensions(self) -> None:
        headers = Path(self.build_temp, "include")
        shutil.copytree(
            sysconfig.get_path("include"),
            headers,
            dirs_exist_ok=True,
            copy_function=shutil.copyfile,
        )
        (headers / "pyconfig.h").write_text(PYCONFIG)
        self.flags = ["-target", ZIG_TARGETS[PLATFORM], "-shared", "-s", "-I.", f"-I{headers}"]
        self.flags += ["-DPy_LIMITED_API=0x030B0000", "-DNDEBUG", "-fwrapv", "-fvisibility=hidden"]
        if FOR_WINDOWS:
            self.flags.append(self.import_library(headers))
        if PLATFORM.startswith("macosx"):
            self.flags += ["-undefined", "dynamic_lookup"]  # Python's, in whatever loads it
        else:
            self.flags.append("-fomit-frame-pointer")
        super().build_extensions()

    def import_library(self, headers: Path) -> Path:
        """Tells the linker that whatever the headers declare is in python3.dll."""
        declared = "".join(header.read_text("utf-8") for header in sorted(headers.glob("*.h")))
        names = set(re.findall(r"PyAPI_(?:FUNC|DATA)\(.*?\)\s*(?:_Py_NO_RETURN )?(\w+)", declared))
        exports, library = headers.with_name("python3.def"), headers.with_name("python3.lib")
        exports.write_text("\n".join(["LIBRARY python3.dll", "EXPORTS", *sorted(names)]))
        zig("dlltool", "-m", "i386:x86-64", "-d", exports, "-l", library)
        return library

    def build_extension(self, ext: Extension) -> None:
        # Linked elsewhere, as the linker leaves other files beside a DLL.
        linked = Path(self.build_temp, ext.name + (".dll" if FOR_WINDOWS else ".so"))
        compiler = "c++" if ext.language == "c++" else "cc"
        zig(compiler, *ext.sources, *ext.extra_compile_args, *self.flags, "-o", linked)
        destination = Path(self.get_ext_fullpath(ext.name))
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(linked, destination)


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

options = {"build_ext": {"parallel": os.cpu_count()}}
if PLATFORM:
    options["build"] = {"build_base": f"build/{PLATFORM}"}
    options["bdist_wheel"] = {"plat_name": PLATFORM, "py_limited_api": "cp311"}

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
    cmdclass={"build_ext": BuildWithZig} if PLATFORM else {},
    options=options,
)
