"""`suggest`, `analyze`, `split` and `runs`, and the options that choose a selector."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from gesture_studio.cli.terminal import ProjectPath, notice, progress_bar
from gesture_studio.domain.errors import UserError

if TYPE_CHECKING:
    from gesture_studio.selection.choice import Choice, Task

commands = typer.Typer()

SelectorOption = Annotated[
    Literal["builtin", "llm"],
    typer.Option("--selector", case_sensitive=False, help="The built-in selector, or a language model."),
]
ModelOption = Annotated[
    str | None, typer.Option("--model", metavar="NAME", help="By default, the one in the window's Model settings.")
]
BaseUrlOption = Annotated[
    str | None,
    typer.Option("--base-url", metavar="URL", help="By default OPENAI_BASE_URL, the one in Model settings, or OpenAI."),
]
ApproachOption = Annotated[
    int,
    typer.Option(
        "--approach", min=0, max=3, help="The prompt has 0: the role; 1: and intents; 2: and examples; 3: all."
    ),
]
QueryOption = Annotated[
    Literal["fast", "full"],
    typer.Option("--query", case_sensitive=False, help="The full query also asks for each gesture's form."),
]
JobsOption = Annotated[int | None, typer.Option("--jobs", min=1, max=64, help="Requests at once.  [default: 12]")]
Temperature = Annotated[float | None, typer.Option(min=0, max=2, help="[default: 0.2]")]
FrequencyPenalty = Annotated[float | None, typer.Option(min=-2, max=2, help="[default: 0]")]
MaxTokens = Annotated[int | None, typer.Option(min=1, help="In a reply.  [default: 256 if fast, otherwise 1024]")]
ExampleBudget = Annotated[int | None, typer.Option(min=0, help="Tokens of examples in a prompt.  [default: 2000]")]
Timeout = Annotated[float | None, typer.Option(metavar="SECONDS", help="For one request.  [default: 120]")]
Retries = Annotated[int | None, typer.Option(min=0, max=10, help="Of a request that fails.  [default: 2]")]
OnlySplit = Annotated[
    Literal["train", "test"] | None, typer.Option("--split", case_sensitive=False, help="Only these utterances.")
]
OnlyTranscript = Annotated[str | None, typer.Option("--transcript", metavar="NAME", help="Only this transcript.")]
OnlyUtterances = Annotated[
    list[str] | None, typer.Option("--utterance", metavar="ID", help="Only this id or line ID. It may repeat.")
]
Afresh = Annotated[bool, typer.Option("--afresh", help="Start a new run, even if the same one is unfinished.")]


def choice_from(
    selector: Literal["builtin", "llm"] = "builtin",
    model: str | None = None,
    base_url: str | None = None,
    approach: int = 3,
    query: Literal["fast", "full"] = "fast",
    jobs: int | None = None,
    **settings: Any,
) -> "Choice":
    """What the options choose. `settings` are other fields of `Choice`, such as `deadline`. None is the default."""
    from pydantic import ValidationError

    from gesture_studio.selection.choice import Choice

    if selector == "builtin":
        if model or base_url:
            raise UserError("--model and --base-url are for a language model. Add --selector llm.")
        return Choice()
    from gesture_studio.selection.llm.address import server_url
    from gesture_studio.workflows.models import ModelSettings

    saved = ModelSettings.load().choice
    if not (model := (model or saved.model).strip()):
        raise UserError("--selector llm needs a model. Name one with --model.")
    url = server_url(base_url or os.environ.get("OPENAI_BASE_URL") or saved.base_url)
    given = {name: value for name, value in {"jobs": jobs, **settings}.items() if value is not None}
    try:
        return Choice().edited(selector="llm", model=model, base_url=url, approach=approach, query=query, **given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise UserError(f"--{str(fault['loc'][0]).replace('_', '-')} is not valid. {fault['msg']}.") from error


@commands.command()
def suggest(
    path: ProjectPath,
    selector: SelectorOption = "builtin",
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    approach: ApproachOption = 3,
    query: QueryOption = "fast",
    jobs: JobsOption = None,
    split: OnlySplit = None,
    transcript: OnlyTranscript = None,
    utterances: OnlyUtterances = None,
    afresh: Afresh = False,
    temperature: Temperature = None,
    frequency_penalty: FrequencyPenalty = None,
    max_tokens: MaxTokens = None,
    example_budget: ExampleBudget = None,
    timeout: Timeout = None,
    retries: Retries = None,
) -> None:
    """Suggest gestures. Give the same command again to resume a model's unfinished run."""
    sampling = {"temperature": temperature, "frequency_penalty": frequency_penalty, "max_tokens": max_tokens}
    limits = {"example_budget": example_budget, "timeout": timeout, "retries": retries}
    choice = choice_from(selector, model, base_url, approach, query, jobs, **sampling, **limits)
    _run(path, choice, "gestures", split, transcript, utterances, afresh)


def _run(
    path: Path,
    choice: "Choice",
    task: "Task",
    split: str | None,
    transcript: str | None,
    named: list[str] | None,
    afresh: bool,
) -> None:
    from gesture_studio.domain.transcript import Transcript
    from gesture_studio.workflows import suggesting
    from gesture_studio.workflows.open_project import OpenProject

    with OpenProject.open(path) as opened, progress_bar("Suggesting") as progress:
        project = opened.project
        ids = project.utterance_ids(
            transcript and project.named(Transcript, transcript).id, **({"split": split} if split else {})
        )
        outcome = opened.run(
            lambda job: suggesting.suggest(job, choice, ids, task=task, afresh=afresh), progress=progress
        )
    if outcome.run.notice:
        notice(outcome.run.notice)
    print(f"Run {outcome.run.id}: {outcome.found} gestures in {outcome.answered} utterances")
