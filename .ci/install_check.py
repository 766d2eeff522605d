"""Build the package, install it outside the checkout with no extras and no index, and talk to it."""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from mcp import Client, StdioServerParameters

REPOSITORY = Path(__file__).resolve().parents[1]


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


async def ask(program: str) -> str:
    server = StdioServerParameters(command=program, args=["serve", "--sample"], env=dict(os.environ))
    async with Client(server) as client:
        return (await client.call_tool("get_glossary_term", {"term": "PDL"})).content[0].text


def try_install(name: str, *pip_arguments: object) -> None:
    venv.create(name, with_pip=True)
    scripts = Path(name, "Scripts" if os.name == "nt" else "bin").absolute()
    run(shutil.which("python", path=scripts), "-m", "pip", "install", "-q", *pip_arguments)
    program = shutil.which("graphwiki", path=scripts)
    assert "concepts/putaway.md" in run(program, "search", "putaway", "--sample")
    assert "Picking Dedicated Location" in asyncio.run(ask(program))
    print(f"ok: installed from {name}")


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
    os.chdir(scratch)
    os.environ["GRAPHWIKI_CACHE_DIR"] = str(Path(scratch, "cache"))
    run(sys.executable, "-m", "build", "--outdir", "dist", REPOSITORY)  # the wheel is built from the sdist
    (wheel,) = Path("dist").absolute().glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {
            "graphwiki/py.typed",
            "graphwiki/sample/glossary.md",
            "graphwiki/view/assets/explorer.html",
        } <= set(archive.namelist())
    run(sys.executable, "-m", "pip", "wheel", "-q", "--wheel-dir", "wheels", wheel)
    try_install("a-folder-of-wheels", "--no-index", "--find-links", "wheels", wheel)
    try_install("a-git-url", "--find-links", "wheels", f"git+{REPOSITORY.as_uri()}")
    os.chdir(REPOSITORY)
