"""Real files, real processes and a real client, for the tests to drive."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from graphwiki.dialects.site import Site
from graphwiki.dialects.sites import Sites

REPOSITORY = Path(__file__).parents[1]
SAMPLE = REPOSITORY / "wiki"
GRAPHWIKI = [sys.executable, "-m", "graphwiki"]
ERAS = ["legacy", "auto"]
DEADLINE_SECONDS = 60

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs symlinks, pipes, signals or odd file names")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def sites_of_one(dialect, root="/wiki"):
    """For parsing and resolving in one dialect, with no project around the wiki."""
    return Sites(root, (), Site(dialect=dialect, top=root, content=root), root, "", {})


def write_files(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def run(*arguments, **options):
    command = [*GRAPHWIKI, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=False, **options)


def as_with_git(output):
    """Lint in a clone rightly adds this sentence where git is not on PATH."""
    doubt = " Whether sources changed is not known: git is missing or refused the repository."
    return output if shutil.which("git") else output.replace(doubt, "")


def git(folder, *arguments, date=None):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date} if date else {}
    return subprocess.run(
        ["git", "-C", folder, *identity, *arguments], check=True, capture_output=True, env=os.environ | dates
    ).stdout


def commit(folder, date, files=()):
    """Write some files, and commit everything on that day."""
    write_files(folder, dict(files))
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "-m", "Change", date=f"{date}T12:00:00")


@contextmanager
def listening(*arguments, **env):
    """The URL of a server over HTTP."""
    command = [*GRAPHWIKI, "serve", *arguments, "--http", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", env=os.environ | env) as server:
        try:
            yield server.stderr.readline().split()[-1]
        finally:
            server.terminate()


@contextmanager
def locked(file):
    """As an editor or a virus scanner holds a file. Other systems have no such locks, so there it is mimed."""
    if os.name == "nt":
        import win32file

        with closing(
            win32file.CreateFile(str(file), win32file.GENERIC_READ, 0, None, win32file.OPEN_EXISTING, 0, None)
        ):
            yield
        return

    def refusing(name, *rest, real=os.open, **options):
        if os.path.basename(name) == file.name:
            raise PermissionError(13, "In use by another process")
        return real(name, *rest, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "open", refusing)
        yield


def eventually(condition):
    """The condition's first true value."""
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.03)
    return value


def paths(results):
    return [result.path for result in results]


def places(wiki, *rules):
    return [(finding.path, finding.line) for finding in wiki.lint(rules)]


class Session:
    """The SDK's client, driven from ordinary code."""

    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def result(self, tool, /, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def call(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        assert result.structured_content is None
        return result.content[0].text

    def failure(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text

    def read(self, uri):
        return "".join(part.text for part in self.portal.call(self.client.read_resource, uri).contents)

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def resources(self):
        listed, cursor = [], None
        while True:
            result = self.portal.call(lambda cursor=cursor: self.client.list_resources(cursor=cursor))
            listed += result.resources
            if not (cursor := result.next_cursor):
                return listed


def continuation(reply):
    """The arguments of the call that a cut reply names."""
    hint = re.search(r"Go on with \w+\((.*?offset=\d+)\)", reply)
    arguments = re.findall(r"""(\w+)=("(?:[^"\\]|\\.)*"|\d+|true|\[.*?\])""", hint[1]) if hint else ()
    return {name: json.loads(value) for name, value in arguments}


def all_parts(session, tool, **arguments):
    replies = [session.call(tool, **arguments)]
    while following := continuation(replies[-1]):
        replies.append(session.call(tool, **following))
    assert len(replies) > 1
    assert max(len(reply.encode()) for reply in replies) <= 45_000
    return replies


class RawServer(subprocess.Popen):
    """A stdio server, for what a real client would hide: its streams, signals and exit code."""

    def __init__(self, *arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        super().__init__([*GRAPHWIKI, "serve", *arguments], encoding="utf-8", **pipes, **options)
        client = {"name": "test", "version": "0"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)

    def ask(self, method, /, **params):
        request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
        print(json.dumps(request), file=self.stdin, flush=True)
        reply = json.loads(self.stdout.readline())
        assert reply["id"] == method
        return reply["result"]


@contextmanager
def connected(server, **options):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield Session(portal, client)


def server_process(cache, *arguments, **options):
    env = {"GRAPHWIKI_CACHE_DIR": str(cache), **options.pop("env", {})}
    args = [*GRAPHWIKI[1:], "serve", *map(str, arguments)]
    return StdioServerParameters(command=sys.executable, args=args, env=env, **options)


def numbered_pages(count, words=20):
    """A ring of pages, each with a word of its own."""
    return {
        f"part{number % 7}/page{number}.md": f"# Page {number}\n\nword{number} {'filler text here. ' * words}\n\n"
        f"[next](../part{(number + 1) % count % 7}/page{(number + 1) % count}.md)\n"
        for number in range(count)
    }
