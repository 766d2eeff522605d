"""Build graphwiki.mcpb, which Claude Desktop installs when it is opened. This needs only Python."""

import argparse
import json
import re
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent
PACKAGE_FILES = (".py", ".js", ".css", ".html")


def generated_files() -> dict[str, str]:
    """The host installs the dependencies with uv. The package itself is run from where it is unpacked."""
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    version = re.search(r'__version__ = "(.+)"', (REPOSITORY / "graphwiki/__init__.py").read_text("utf-8"))[1]
    manifest = json.loads((HERE / "manifest.json").read_text("utf-8")) | {
        "version": version,
        **{key: project[key] for key in ("description", "license", "keywords")},
    }
    needs = {
        "name": "graphwiki-bundle",
        "version": version,
        **{key: project[key] for key in ("requires-python", "dependencies")},
    }
    return {
        "manifest.json": json.dumps(manifest, indent=2),
        "pyproject.toml": "[project]\n"
        + "".join(f"{key} = {json.dumps(each)}\n" for key, each in needs.items()),
    }


def copied_files() -> Iterator[tuple[Path, str]]:
    yield HERE / "server.py", "server.py"
    yield REPOSITORY / "LICENSE", "LICENSE"
    for file in sorted((REPOSITORY / "graphwiki").rglob("*")):
        if file.suffix in PACKAGE_FILES:
            yield file, file.relative_to(REPOSITORY).as_posix()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=REPOSITORY / "dist" / "graphwiki.mcpb")
    output = parser.parse_args().output
    output.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, text in generated_files().items():
            archive.writestr(name, text)
        for file, name in copied_files():
            archive.write(file, name)
    print(f"Wrote {output}")


if __name__ == "__main__":
    main()
