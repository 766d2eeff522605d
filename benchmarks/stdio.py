"""A bare MCP client, so that timings hold the server's work and almost none of a client's."""

import json
import subprocess
import sys
import time

import psutil

GRAPHWIKI = [sys.executable, "-m", "graphwiki"]
EMPTY_SERVER = [
    sys.executable,
    "-c",
    "from mcp.server import MCPServer; app = MCPServer('empty');"
    " app.add_tool(lambda: 'ok', name='ok', structured_output=False); app.run()",
]


class Client:
    def __init__(self, command: list, env: dict | None = None) -> None:
        self._launched = time.perf_counter()
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)
        self._requests = 0
        client = {"name": "benchmark", "version": "0"}
        self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self.handshake = self.age()
        self._send({"method": "notifications/initialized"})

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception) -> None:
        self._process.communicate(timeout=60)

    def age(self) -> float:
        return time.perf_counter() - self._launched

    def megabytes(self) -> float:
        """Resident memory, child processes included."""
        process = psutil.Process(self._process.pid)
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6

    def _send(self, message: dict) -> None:
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()

    def request(self, method: str, /, **params) -> dict:
        self._requests += 1
        self._send({"id": self._requests, "method": method, "params": params})
        while (message := json.loads(self._process.stdout.readline())).get("id") != self._requests:
            pass
        return message["result"]

    def call(self, tool: str, /, **arguments) -> str:
        """A tool's text. While the server says that it is still indexing, it is asked again."""
        while True:
            text = self.request("tools/call", name=tool, arguments=arguments)["content"][0]["text"]
            if text.startswith("graphwiki failed"):
                raise RuntimeError(text)
            if "still being indexed" not in text:
                return text
