"""One server: its models, its chat completions, and what its errors mean for a run."""

import os
import re
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Thread
from typing import Any

import httpx2
import openai
from pydantic import AliasPath, BaseModel, Field, ValidationError

from gesture_studio.domain.errors import UserError
from gesture_studio.domain.run import Message
from gesture_studio.selection.choice import Choice
from gesture_studio.selection.llm.address import is_environments, is_local
from gesture_studio.selection.llm.schemas import Schema

_ADDRESS_HINT = "Check the address, which usually ends in /v1."
_LONGEST_REPLY = 200_000
_REASONING_ROOM = 8192
"""Models that refuse `max_tokens` spend the same budget on hidden reasoning."""
_REFUSALS = {
    "max_tokens": "max_tokens",
    "max_completion_tokens": "max_completion_tokens",
    "temperature": "temperature",
    "frequency_penalty": "frequency.?penalty",
    "response_format": "response.?format|schema|json.?(object|mode)|grammar|structured output",
}
"""How an error names each parameter that a request can do without."""


@dataclass
class Exchange:
    """One request and what came of it."""

    parameters: dict[str, Any] = field(default_factory=dict)
    received: str = ""
    error: str | None = None
    latency: float | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    message: dict[str, Any] = Field(validation_alias=AliasPath("choices", 0, "message"))
    finish_reason: str | None = Field(None, validation_alias=AliasPath("choices", 0, "finish_reason"))
    prompt_tokens: int | None = Field(None, validation_alias=AliasPath("usage", "prompt_tokens"))
    completion_tokens: int | None = Field(None, validation_alias=AliasPath("usage", "completion_tokens"))


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model] | None


class Server:
    """Safe to use from several threads. It remembers which parameters the model refuses."""

    def __init__(self, url: str, key: str, choice: Choice) -> None:
        if not (key.isascii() and key.isprintable()):
            raise UserError("The key holds a character that no key has. Copy it again.")
        self.url, self._key, self._choice = url, key, choice
        self._refused: set[str] = set()
        patience = choice.deadline or choice.timeout
        self._client = openai.OpenAI(
            base_url=url,
            api_key=key or "none",
            timeout=httpx2.Timeout(patience, connect=min(patience, 10.0)),
            max_retries=0 if choice.deadline else choice.retries,
            default_headers={**_withheld_headers(url), "Authorization": f"Bearer {key or 'none'}"},  # type: ignore[dict-item]
            # A redirect, or a proxy in front of a local server, would take the script where the user did not send it.
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local(url)),
        )

    def models(self) -> list[str]:
        try:
            response = self._client.with_options(max_retries=0, timeout=15).get("/models", cast_to=httpx2.Response)
            return sorted(each.id for each in _Models.model_validate_json(response.content).data or ())
        except openai.APIError as error:
            raise UserError(self._failure(error)) from None
        except ValidationError:
            raise UserError(f"{self.url} gave no list of models. {_ADDRESS_HINT}") from None

    def complete(self, messages: Sequence[Message], schema: Schema, limit: int) -> Exchange:
        """Raises `UserError` for what would fail every request. Any other failure is the exchange's `error`."""
        if self._choice.deadline is None:
            return self._complete(messages, schema, limit)
        # The client's timeout is for each read, so a server that trickles could outlast it.
        outcome: Future[Exchange] = Future()

        def ask() -> None:
            try:
                outcome.set_result(self._complete(messages, schema, limit))
            except Exception as error:
                outcome.set_exception(error)

        Thread(target=ask, daemon=True).start()
        try:
            return outcome.result(self._choice.deadline)
        except TimeoutError:
            return Exchange(error=self._late(), latency=self._choice.deadline)

    def _complete(self, messages: Sequence[Message], schema: Schema, limit: int) -> Exchange:
        turns = [{"role": each.role, "content": each.content} for each in messages]
        while True:
            exchange, started = Exchange(self._parameters(schema, limit)), time.perf_counter()
            body = exchange.parameters | {"messages": turns}
            try:
                # `chat.completions.create` takes several times as long to send the same, and validates no reply.
                self._read(self._client.post("/chat/completions", body=body, cast_to=httpx2.Response), exchange)
            except openai.APIError as error:
                if refused := _refused_parameter(error, exchange.parameters):
                    self._refused.add(refused)
                    continue
                exchange.error = self._failure(error)
                if isinstance(error, openai.APIStatusError):
                    exchange.received = self._without_key(error.response.text)
            if len(exchange.received) > _LONGEST_REPLY:
                exchange.received = exchange.received[:_LONGEST_REPLY]
                exchange.error = exchange.error or "The reply is far too long to be an answer."
            exchange.latency = time.perf_counter() - started
            return exchange

    def _parameters(self, schema: Schema, limit: int) -> dict[str, Any]:
        choice, refused = self._choice, self._refused
        wanted: dict[str, Any] = {
            "model": choice.model,
            "temperature": choice.temperature,
            "frequency_penalty": choice.frequency_penalty,
            "max_tokens": limit,
        }
        if "max_tokens" in refused:
            wanted["max_completion_tokens"] = choice.max_tokens or limit + _REASONING_ROOM
        if "json_schema" not in refused:
            form = {"name": "answer", "strict": True, "schema": schema}
            wanted["response_format"] = {"type": "json_schema", "json_schema": form}
        elif "json_object" not in refused:
            wanted["response_format"] = {"type": "json_object"}
        return {name: value for name, value in wanted.items() if name not in refused}

    def _read(self, response: httpx2.Response, exchange: Exchange) -> None:
        try:
            completion = _Completion.model_validate_json(response.content)
        except ValidationError:
            exchange.received = self._without_key(response.text)
            exchange.error = f"{self.url} did not answer with a chat completion. {_ADDRESS_HINT}"
            return
        content, refusal = completion.message.get("content"), completion.message.get("refusal")
        exchange.received = self._without_key(str(content or refusal or ""))
        exchange.prompt_tokens, exchange.completion_tokens = completion.prompt_tokens, completion.completion_tokens
        if refusal or completion.finish_reason == "content_filter":
            exchange.error = f"The model refused to answer. {excerpt(exchange.received)}".strip()
        elif completion.finish_reason == "length":
            exchange.error = "The reply was cut off. Allow it more tokens, in Model settings or with --max-tokens."
        elif not exchange.received.strip():
            exchange.error = "The reply was empty."

    def _failure(self, error: openai.APIError) -> str:
        """Why one request failed. Raises `UserError` if every other would fail too."""
        if isinstance(error, openai.APIStatusError):
            return self._rejection(error)
        if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            cause = excerpt(re.sub(r"^\[Errno -?\d+\] ", "", str(error.__cause__))) or "no answer"
            raise UserError(f"Cannot reach the model server at {self.url} ({cause}). Is it running?") from None
        if isinstance(error, openai.APITimeoutError):
            return self._late()
        return "The server dropped the connection before it had answered."

    def _rejection(self, error: openai.APIStatusError) -> str:
        status, said = error.status_code, excerpt(self._without_key(_said(error)))
        detail = f"(HTTP {status}: {said.rstrip('.')})" if said else f"(HTTP {status})"
        if status in (401, 403) or (status == 400 and re.search(r"api.?key", said, re.IGNORECASE)):
            fault = "refused the key" if self._key else "wants a key, and none is saved for it"
            raise UserError(f"{self.url} {fault} {detail}. Check the key.") from None
        if status == 402 or "insufficient_quota" in (error.code, error.type):
            raise UserError(f"The quota or credit at {self.url} is used up {detail}.") from None
        if status in (404, 405) or error.code == "model_not_found":
            model = f", or has no model “{self._choice.model}”" if error.request.method == "POST" else ""
            raise UserError(f"{self.url} is not a model server's address{model} {detail}.") from None
        if status < 400:
            raise UserError(f"{self.url} redirects elsewhere (HTTP {status}). Give the server's own address.") from None
        if status == 429:
            return f"The server's rate limit was reached {detail}. Send fewer requests at once."
        return f"The server {'failed' if status >= 500 else 'refused the request'} {detail}."

    def _late(self) -> str:
        return f"The request timed out: no answer came within {self._choice.deadline or self._choice.timeout:g} s."

    def _without_key(self, text: str) -> str:
        """Servers quote a key that they refuse. A very short one is a placeholder, and may be an ordinary word."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def excerpt(text: str, length: int = 200) -> str:
    """A server's or a model's words, fit for one line of a message."""
    line = "".join(filter(str.isprintable, " ".join(text[: length * 4].split())))
    return line if len(line) <= length else f"{line[:length]}…"


def _said(error: openai.APIStatusError) -> str:
    body = error.body
    return str((body.get("message") or body.get("detail") or body if isinstance(body, dict) else body) or "")


def _refused_parameter(error: openai.APIError, parameters: dict[str, Any]) -> str | None:
    """The parameter of ours, or the kind of response format, that an error objects to."""
    if not isinstance(error, openai.APIStatusError) or error.status_code not in (400, 422, 501):
        return None
    if re.search(r"context.?(length|size|window)", f"{error.code} {_said(error)}", re.IGNORECASE):
        return None
    for text in (str(error.param), _said(error)):
        for name, pattern in _REFUSALS.items():
            if name in parameters and re.search(pattern, text, re.IGNORECASE):
                return str(parameters[name]["type"]) if name == "response_format" else name
    return None


def _withheld_headers(url: str) -> dict[str, openai.Omit]:
    """The client takes these from the environment. Like the key, they belong to the environment's own server."""
    if is_environments(url):
        return {}
    custom = re.findall(r"^\s*([^:\n]+?)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""), re.MULTILINE)
    names = {"OpenAI-Organization", "OpenAI-Project", *custom}
    return {name: openai.Omit() for name in names if name.lower() != "authorization"}
