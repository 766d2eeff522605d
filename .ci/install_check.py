"""Install the package outside the checkout in each way that the docs give, and talk to it."""

import asyncio
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
import zipfile
from pathlib import Path

from mcp import Client, StdioServerParameters

REPOSITORY = Path(__file__).resolve().parents[1]
MOST_MEGABYTES = 125


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


async def ask(command: list) -> str:
    server = StdioServerParameters(
        command=command[0], args=[*command[1:], "serve", "--sample"], env=dict(os.environ)
    )
    async with Client(server) as client:
        return (await client.call_tool("get_glossary_term", {"term": "PDL"})).content[0].text


def try_out(name: str, *command: str) -> None:
    assert "concepts/putaway.md" in run(*command, "search", "putaway", "--sample")
    assert "Picking Dedicated Location" in asyncio.run(ask(command))
    print(f"ok: {name}")


def megabytes(folder: str) -> float:
    return sum(file.lstat().st_size for file in Path(folder).rglob("*")) / 1e6


def try_with_pip(name: str, *pip_arguments: object) -> None:
    venv.create(name, with_pip=True)
    empty, scripts = megabytes(name), Path(name, "Scripts" if os.name == "nt" else "bin").absolute()
    run(shutil.which("python", path=scripts), "-m", "pip", "install", "-q", *pip_arguments)
    size = megabytes(name) - empty
    assert size < MOST_MEGABYTES, size
    try_out(f"pip, from {name}: {size:.0f} MB", shutil.which("graphwiki", path=scripts))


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
    url = f"git+{REPOSITORY.as_uri()}"
    try_with_pip("a-folder-of-wheels", "--no-index", "--find-links", "wheels", wheel)
    try_with_pip("a-git-url", "--find-links", "wheels", url)
    os.environ |= {name: str(Path(scratch, name)) for name in ("PIPX_HOME", "UV_TOOL_DIR")}
    try_out("uvx", shutil.which("uvx", path=sysconfig.get_path("scripts")), "--from", url, "graphwiki")
    try_out("pipx", sys.executable, "-m", "pipx", "run", "--spec", url, "graphwiki")
    os.chdir(REPOSITORY)
