"""The protocol's handlers, and serving over stdio."""

import logging
import re
from base64 import b64encode
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import anyio
from anyio.lowlevel import current_token
from mcp import MCPError, types
from mcp.server import NotificationOptions, Server, ServerRequestContext
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ResourcesListChanged
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS

from graphwiki import __version__
from graphwiki.errors import BadRequestError, GraphwikiError, NotFoundError, NoWikiError
from graphwiki.replies.budget import within_the_limit
from graphwiki.server import prompts, resources, tools
from graphwiki.server.instructions import coverage, instructions
from graphwiki.server.live import LiveWiki
from graphwiki.text import encodable

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

Context = ServerRequestContext[None]
Paging = types.PaginatedRequestParams | None
Result = TypeVar("Result")

_READ_ONLY = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
_RESOURCE_NOT_FOUND = -32002
_HEAD_START_SECONDS = 0.2
_log = logging.getLogger(__name__)


class _Server(Server[None]):
    def get_capabilities(self, *args: Any, **kwargs: Any) -> types.ServerCapabilities:
        """The SDK offers every kind of notice to a client that can listen. Only new lists are announced."""
        offered = super().get_capabilities(*args, **kwargs)
        assert offered.resources
        offered.resources.subscribe = False
        offered.tools = types.ToolsCapability(list_changed=False)
        offered.prompts = types.PromptsCapability(list_changed=False)
        return offered


class App:
    def __init__(self, wikis: list[LiveWiki], *, has_one_client: bool) -> None:
        self._wikis = wikis
        self._has_one_client = has_one_client
        self._bus = InMemorySubscriptionBus()
        self._handshake_session: ServerSession | None = None
        self.server: Server[None] = _Server(
            "graphwiki",
            version=__version__,
            instructions=instructions(wikis),
            lifespan=self._lifespan,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_templates,
            on_read_resource=self._read_resource,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
            on_completion=self._complete,
            on_subscriptions_listen=ListenHandler(self._bus),
        )
        self.server.middleware.append(self._observe)

    async def run_stdio(self) -> None:
        options = self.server.create_initialization_options(NotificationOptions(resources_changed=True))
        async with stdio_server() as (incoming, outgoing):
            await self.server.run(incoming, outgoing, options)

    @asynccontextmanager
    async def _lifespan(self, server: Server[None]) -> AsyncIterator[None]:
        self._first_request = anyio.Event()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._open_wikis)
            try:
                yield
            finally:
                tasks.cancel_scope.cancel()
                for live in self._wikis:
                    live.stop()

    async def _open_wikis(self) -> None:
        # Opening competes for the interpreter, so the handshake goes first.
        with anyio.move_on_after(_HEAD_START_SECONDS):
            await self._first_request.wait()
        await anyio.sleep(0.005)
        announce = partial(anyio.from_thread.run, self._announce_new_list, token=current_token())
        for live in self._wikis:
            live.start(announce)

    async def _observe(self, ctx: Context, call_next: Callable[..., Awaitable[Any]]) -> Any:
        if ctx.method == "notifications/initialized" and self._has_one_client:
            self._handshake_session = ctx.session
        self._first_request.set()
        return await call_next(ctx)

    async def _announce_new_list(self) -> None:
        await self._bus.publish(ResourcesListChanged())
        if self._handshake_session:  # clients of the handshake era do not listen on the bus
            with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                await self._handshake_session.send_resource_list_changed()

    async def _answer(
        self, context: Context, live: LiveWiki, work: Callable[["Wiki"], Result], **needs: bool
    ) -> Result:
        wiki = await live.current(context.session.report_progress, **needs)
        return await anyio.to_thread.run_sync(work, wiki, abandon_on_cancel=True)

    async def _list_tools(self, context: Context, params: Paging) -> types.ListToolsResult:
        labels = [live.label for live in self._wikis]
        covered: dict[type[tools.Tool], str] = {
            tools.SearchWiki: "\n" + await anyio.to_thread.run_sync(coverage, self._wikis)
        }
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    description=tools.description(tool) + covered.get(tool, ""),
                    input_schema=tools.input_schema(tool, labels),
                    annotations=_READ_ONLY,
                )
                for name, tool in tools.TOOLS.items()
            ]
        )

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in tools.TOOLS:
            raise _protocol_error(
                BadRequestError(f"Unknown tool {params.name[:50]!r}. The tools: {', '.join(tools.TOOLS)}.")
            )
        arguments, failed = dict(params.arguments or {}), True
        try:
            live = self._wiki_called(arguments.pop("wiki", None) if len(self._wikis) > 1 else None)
            tool = tools.parse_call(params.name, arguments)
            reply = await self._answer(
                context, live, tool.reply, needs_index=tool.needs_index, rescans=tool.rescans
            )
            failed = False
        except GraphwikiError as error:
            reply = str(error)
        except Exception as error:
            _log.exception("%s failed.", params.name)
            reply = f"graphwiki failed on this call ({type(error).__name__}); its log has the details."
        return types.CallToolResult(content=_content(reply), is_error=failed)

    def _wiki_called(self, label: object) -> LiveWiki:
        for live in self._wikis:
            if not label or live.label == label:
                return live
        raise BadRequestError(
            f"Unknown wiki {str(label)[:50]!r}. The wikis: {', '.join(live.label for live in self._wikis)}."
        )

    async def _list_resources(self, context: Context, params: Paging) -> types.ListResourcesResult:
        """The cursor is a wiki's label and a position, so any replica can go on from it."""
        label, _, start = ((params and params.cursor) or "/0").partition("/")
        try:
            if not re.fullmatch("[0-9]{1,9}", start):
                raise BadRequestError("The cursor is not one that this server gave.")
            live = self._wiki_called(label)
            listed, last = ([] if int(start) else resources.summaries(live)), None
            with suppress(NoWikiError):  # reading the overview then says what is wrong
                pages, last = await self._answer(
                    context, live, partial(resources.pages_from, start=int(start)), needs_index=False
                )
                listed += pages
        except GraphwikiError as error:
            raise _protocol_error(error) from error
        following = [f"{each.label}/0" for each in self._wikis[self._wikis.index(live) + 1 :]]
        return types.ListResourcesResult(
            resources=listed, next_cursor=f"{live.label}/{last}" if last else next(iter(following), None)
        )

    async def _list_templates(self, context: Context, params: Paging) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(
            resource_templates=list(map(resources.page_template, self._wikis))
        )

    async def _list_prompts(self, context: Context, params: Paging) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[prompts.upkeep_prompt(self._wikis)])

    async def _get_prompt(
        self, context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        try:
            if params.name != prompts.UPKEEP:
                raise BadRequestError(f"Unknown prompt {params.name[:50]!r}. There is only {prompts.UPKEEP}.")
            return prompts.upkeep_messages(self._wiki_called((params.arguments or {}).get("wiki")))
        except GraphwikiError as error:
            raise _protocol_error(error) from error

    async def _complete(self, context: Context, params: types.CompleteRequestParams) -> types.CompleteResult:
        completion = types.Completion(values=[])
        for live in self._wikis:
            if getattr(params.ref, "uri", "") == resources.page_template(live).uri_template:
                with suppress(GraphwikiError):
                    complete = partial(resources.paths_starting, typed=params.argument.value)
                    completion = await self._answer(context, live, complete, needs_index=False)
        return types.CompleteResult(completion=completion)

    async def _read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        failures = []
        for live in sorted(
            self._wikis, key=lambda live: (not params.uri.startswith(live.uri_prefix), -len(live.uri_prefix))
        ):
            read = partial(resources.read, live, uri=params.uri)
            try:
                contents = await self._answer(
                    context, live, read, needs_index=resources.is_summary(live, params.uri)
                )
                return types.ReadResourceResult(contents=contents)
            except GraphwikiError as error:
                failures.append(error)
        is_handshake_era = context.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS
        code = _RESOURCE_NOT_FOUND if is_handshake_era else types.INVALID_PARAMS
        raise _protocol_error(failures[0], code, {"uri": encodable(params.uri)})


def _content(reply: str | tools.Picture) -> list[types.ContentBlock]:
    if isinstance(reply, tools.Picture):
        image = types.ImageContent(data=b64encode(reply.data).decode(), mime_type=reply.media_type)
        return [*_content(reply.caption), image]
    return [types.TextContent(text=encodable(within_the_limit(reply)))]


def _protocol_error(
    error: GraphwikiError, callers_code: int = types.INVALID_PARAMS, data: object = None
) -> MCPError:
    is_callers = isinstance(error, NotFoundError | BadRequestError)
    return MCPError(callers_code if is_callers else types.INTERNAL_ERROR, encodable(str(error)), data)
