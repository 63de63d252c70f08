"""`premsel-mcp`: the MCP server, on standard input and output."""

import sys
from importlib.util import find_spec


def main() -> None:
    if find_spec("mcp") is None:
        sys.exit("premsel-mcp needs the `mcp` extra. In premsel's folder, run: pip install '.[mcp]'")
    from premsel_server.mcp.tools import create_server

    create_server().run("stdio")
