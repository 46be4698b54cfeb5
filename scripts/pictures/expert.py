"""The expert's guide. The tags are made up, in a scratch project."""

from PySide6.QtCore import Qt

from gesture_studio.domain.edits import evaluation
from gesture_studio.ui.evaluate.actions import SET_UP
from gesture_studio.ui.evaluate.setup import StudyDialog

NOTES = {"appropriate": "It suits the image in the words.", "inappropriate": "Too large for this moment."}


def take(camera):
    window = camera.open()
    session = window.session
    session.show_workspace("Evaluate")
    workspace = window.workspaces["Evaluate"]
    SET_UP.trigger(session)
    dialog = window.findChild(StudyDialog)
    dialog.utterances.scrollToItem(dialog.utterances.item(30))
    camera.wait()
    camera.save(dialog, "expert-setup", compact=True)
    dialog.accept()
    camera.wait()
    window.activateWindow()
    camera.wait()

    camera.press(*[Qt.Key.Key_A] * 3)
    window.toast.hide()
    camera.wait(1)
    camera.save(window, "expert-judge", compact=True)

    for number, item in enumerate(workspace.judging.material.items):
        for expert, objects in (("A", number % 4 == 0), ("B", number % 4 == 0 or number % 7 == 2)):
            tag = "inappropriate" if objects else "appropriate"
            session.apply(
                lambda p, item=item, tag=tag, expert=expert: evaluation.judge(p, item, tag, expert, NOTES[tag])
            )
    for view, name in (("Agreement", "expert-resolve"), ("Report", "expert-report")):
        workspace.open_view(view)
        camera.wait(1)
        camera.save(window, name, compact=True)
