"""Other machines: Linux on Arm is run under emulation, and macOS is only compiled."""

import collml
import numpy as np
import pytest
from support import PROGRAMS, ROOT, build_program, need, random_impacts, run

ARM_CC = "aarch64-linux-gnu-gcc"


def cross_install(platform, folder):
    options = [f"--cross-file={ROOT}/packaging/cross/{platform}.ini", "-Dwerror=true"]
    run("meson", "setup", folder / "build", ROOT, f"--prefix={folder}", "--libdir=lib", *options)
    run("meson", "install", "-C", folder / "build")
    return folder


@pytest.fixture(scope="module")
def on_arm(tmp_path_factory):
    need(ARM_CC, "gcc-aarch64-linux-gnu libc6-dev-arm64-cross")
    need("qemu-aarch64", "qemu-user")
    prefix = cross_install("linux-arm", tmp_path_factory.mktemp("arm"))

    def compile_and_run(source, *arguments, flags=(), **options):
        library = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lcollml"]
        run(ARM_CC, "-O1", *flags, PROGRAMS / source, *library, "-lm", "-o", prefix / "program")
        emulator = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
        return run(*emulator, prefix / "program", *arguments, cwd=prefix, **options).stdout

    compile_and_run.library = prefix / "lib/libcollml.so"
    return compile_and_run


@pytest.mark.parametrize("model", collml.MODELS)
def test_arm_agrees_with_this_machine(on_arm, model):
    inputs = random_impacts(1000)[:, :4]
    text = "".join(" ".join(map(repr, row)) + "\n" for row in inputs.tolist())
    found = np.loadtxt(on_arm("table.c", model, input=text).splitlines())
    out = collml.predict(*inputs.T, model)
    assert found == pytest.approx(np.c_[out.xi, out.xi_sigma, out.status], rel=1e-4, abs=1e-4)


def test_arm_agrees_on_water_and_spin(on_arm, tmp_path):
    here = run(build_program(tmp_path, PROGRAMS / "general.c")).stdout
    found, expected = (np.loadtxt(text.splitlines()[:2]) for text in (on_arm("general.c"), here))
    assert found == pytest.approx(expected, abs=1e-4)


def test_arm_threads_match_a_serial_run(on_arm):
    assert on_arm("parallel.c", flags=["-DWITH_THREADS", "-pthread"]) == on_arm("parallel.c")


def test_extreme_calls_on_arm(on_arm):
    assert "20000 calls" in on_arm("fuzz.c", 20_000, 3)


def test_arm_code_uses_neon(on_arm):
    code = run("aarch64-linux-gnu-objdump", "-d", on_arm.library).stdout
    assert sum("fmla" in line and ".4s" in line for line in code.splitlines()) > 100


@pytest.mark.parametrize(("platform", "machine"), [("arm", "aarch64"), ("intel", "x86_64")])
def test_a_program_for_macos_compiles_and_links(tmp_path, platform, machine):
    need("python-zig", "python3-pip && pip install ziglang")
    lib = cross_install(f"macos-{platform}", tmp_path) / "lib"
    assert (lib / "libcollml.dylib").resolve().name == "libcollml.0.dylib"
    assert "libcollml.0.dylib" in (lib / "cmake/collml/collml-config.cmake").read_text()
    search = {"PKG_CONFIG_PATH": f"{lib}/pkgconfig"}
    flags = run("pkg-config", "--cflags", "--libs", "collml", env=search).stdout.split()
    program = tmp_path / "program"
    compiler = ["python-zig", "cc", "-target", f"{machine}-macos.11.0"]
    run(*compiler, PROGRAMS / "general.c", *flags, "-o", program)
    assert b"@rpath/libcollml.0.dylib" in program.read_bytes()
