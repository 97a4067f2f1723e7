"""Put a small Pyodide together from npm's and pip's packages: python scripts/assemble_pyodide.py DIR

It serves where Pyodide's own distribution cannot be downloaded, as in CI. It has no matplotlib.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION
from packaging.utils import canonicalize_name, parse_wheel_filename

WANTED = ("numpy", "ipython", "jedi", "micropip", "packaging")


def assemble(target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["npm", "pack", "-s", f"pyodide@{PYODIDE_VERSION}"], cwd=scratch, check=True)
        with tarfile.open(*Path(scratch).glob("*.tgz")) as archive:
            archive.extractall(scratch, filter="data")
        shutil.copytree(Path(scratch, "package"), target, dirs_exist_ok=True)
    lock = json.loads((target / "pyodide-lock.json").read_bytes())
    known, names = (
        {canonicalize_name(n): each for n, each in lock["packages"].items()},
        list(WANTED),
    )
    for name in names:
        names += {canonicalize_name(each) for each in known[name]["depends"]} - set(names)
    # NumPy has a wheel for this platform only in versions newer than the lock's.
    versions = [name if name == "numpy" else f"{name}=={known[name]['version']}" for name in names]
    platform = f"--platform=pyemscripten_{lock['info']['abi_version']}_wasm32"
    options = ["--quiet", "--pre", "--no-deps", "--only-binary=:all:", platform, "-d", target]
    options.append(f"--python-version={PYODIDE_PYTHON_VERSION}")
    subprocess.run([sys.executable, "-m", "pip", "download", *options, *versions], check=True)
    lock["packages"] = {}
    for wheel in target.glob("*.whl"):
        name, version, *_ = parse_wheel_filename(wheel.name)
        facts = {"file_name": wheel.name, "version": str(version), "unvendored_tests": False}
        facts["sha256"] = hashlib.sha256(wheel.read_bytes()).hexdigest()
        lock["packages"][name] = known[name] | facts
    (target / "pyodide-lock.json").write_text(json.dumps(lock))


if __name__ == "__main__":
    assemble(Path(sys.argv[1]))
