"""Where a model server is."""

import ipaddress
import os
from urllib.parse import urlsplit

from gesture_studio.domain.errors import UserError

OPENAI = "https://api.openai.com/v1"
PRESETS = {
    "OpenAI": OPENAI,
    "Ollama": "http://localhost:11434/v1",
    "llama.cpp": "http://localhost:8080/v1",
    "LM Studio": "http://localhost:1234/v1",
    "vLLM": "http://localhost:8000/v1",
}


def server_url(base_url: str | None) -> str:
    """One spelling for each server, so that keys and consent can be filed under it."""
    given = (base_url or "").strip() or os.environ.get("OPENAI_BASE_URL", "").strip() or OPENAI
    try:
        parts = urlsplit(given)
        port = parts.port
    except ValueError:
        parts, port = urlsplit(""), None
    if "@" in given or parts.query:
        raise UserError("A server's address cannot hold a password or a query. Give the key by itself.")
    if parts.scheme not in ("http", "https") or not parts.hostname or not given.isprintable() or " " in given:
        raise UserError(f"“{given}” is not a server's address. One looks like {PRESETS['Ollama']}.")
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    shown_port = "" if port in (None, {"http": 80, "https": 443}[parts.scheme]) else f":{port}"
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{host}{shown_port}{path}"


def is_environments(url: str) -> bool:
    """Whether this is the one server that `OPENAI_API_KEY` and its like belong to."""
    try:
        return url == server_url(None)
    except UserError:
        return False


def is_local(url: str) -> bool:
    """Whether the server is on this machine."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
