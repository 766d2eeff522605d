"""Serving over stateless Streamable HTTP."""

import hmac
import os
import socket
from dataclasses import dataclass

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from graphwiki import limits
from graphwiki.errors import BadRequestError
from graphwiki.server.app import App

TOKEN_VARIABLE = "GRAPHWIKI_TOKEN"
_LOOPBACK = {"127.0.0.1": "127.0.0.1", "localhost": "localhost", "::1": "[::1]"}


@dataclass(frozen=True)
class _RequireToken:
    inner: ASGIApp
    token: bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = dict(scope.get("headers", ())).get(b"authorization", b"").partition(b" ")
        if scope["type"] == "lifespan" or (
            scheme.lower() == b"bearer" and hmac.compare_digest(given.strip(), self.token)
        ):
            await self.inner(scope, receive, send)
        else:
            refusal = JSONResponse(
                {"error": "A valid bearer token is required."}, 401, {"WWW-Authenticate": "Bearer"}
            )
            await refusal(scope, receive, send)


def http_app(app: App, host: str, allowed_hosts: tuple[str, ...]) -> ASGIApp:
    """Raises BadRequestError if other machines could connect without a token and a host list."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if host not in _LOOPBACK and not (token and allowed_hosts):
        raise BadRequestError(
            f"Serving on {host or 'every address'} opens the wiki to other machines. Set a bearer token in "
            f"{TOKEN_VARIABLE}, and give each name that clients will use with --allow-host."
        )
    if allowed_hosts and not token:
        raise BadRequestError(
            "--allow-host lets other machines in, through a proxy if not directly. "
            f"Set a bearer token in {TOKEN_VARIABLE}."
        )
    if odd := next((name for name in allowed_hosts if "/" in name or "*" in name), None):
        raise BadRequestError(f"--allow-host takes a host's name, such as wiki.example.com, not {odd!r}.")
    hosts = [name + port for name in (*_LOOPBACK.values(), *allowed_hosts) for port in ("", ":*")]
    origins = [f"{scheme}://{name}" for name in hosts for scheme in ("http", "https")]
    served = app.server.streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=limits.REQUEST_BYTES,
        transport_security=TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins),
    )
    return _RequireToken(served, token.encode()) if token else served


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise BadRequestError(
            f"Cannot listen on {host} port {port}: {error.strerror}. Choose another with --port."
        ) from error


def run(served: ASGIApp, listener: socket.socket) -> None:
    uvicorn.Server(uvicorn.Config(served, log_level="warning", timeout_graceful_shutdown=2)).run([listener])
