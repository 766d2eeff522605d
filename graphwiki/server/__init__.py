"""The MCP server. Nothing here may load the library before the handshake is answered."""
