# Sourced by the other scripts: installs this checkout, with the given extras, into .venv.
# shellcheck shell=bash
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

install_collml() {
    if ! command -v "${CC:-cc}" >/dev/null; then
        echo "collml needs a C compiler: apt install gcc, or dnf install gcc" >&2
        exit 1
    fi
    if ! "${PYTHON:-python3}" -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null; then
        echo "collml needs Python's headers: apt install python3-dev, or dnf install python3-devel" >&2
        exit 1
    fi
    [ -x "$root/.venv/bin/pip" ] || "${PYTHON:-python3}" -m venv "$root/.venv"
    PATH=$root/.venv/bin:$PATH
    echo "Installing collml into .venv ..."
    pip install --quiet --disable-pip-version-check "$root$1"
}

note_missing_gfortran() {
    command -v gfortran >/dev/null && return 1
    echo "Skipping Fortran. To get it: apt install gfortran, or dnf install gcc-gfortran."
}
