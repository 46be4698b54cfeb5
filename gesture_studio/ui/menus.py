"""Where each workspace and each group of actions stands in the window."""

from pkgutil import resolve_name

from gesture_studio.ui.actions import Group

WORKSPACES: dict[str, str] = {
    "Curate": "gesture_studio.ui.curate.workspace:CurateWorkspace",
    "Evaluate": "gesture_studio.ui.evaluate.workspace:EvaluateWorkspace",
    "Repertoire": "gesture_studio.ui.repertoire.workspace:RepertoireWorkspace",
}
"""Named, not imported, so that each is loaded when it is first shown."""

MENUS: dict[str, tuple[str, ...]] = {
    "&File": (
        "gesture_studio.ui.project_actions:FILE",
        # importing
        "gesture_studio.ui.exporting.actions:ACTIONS",
        "gesture_studio.ui.project_actions:CLOSING",
    ),
    "&Edit": ("gesture_studio.ui.project_actions:EDIT",),
    "&Suggest": (
        "gesture_studio.ui.suggesting.actions:ACTIONS",
        # encoder
    ),
    "&Review": (),
    "&Play": (
        # sound
    ),
    "S&tudy": ("gesture_studio.ui.evaluate.actions:ACTIONS",),
    "Repert&oire": ("gesture_studio.ui.repertoire.actions:ACTIONS",),
    "&View": ("gesture_studio.ui.project_actions:VIEW",),
    "&Help": ("gesture_studio.ui.project_actions:HELP",),
}
"""Each entry names a `Group`."""


def groups(menu: str) -> list[Group]:
    return [resolve_name(name) for name in MENUS[menu]]
