"""A few automatic copies of each project, kept in the user's own folder."""

import shutil
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gesture_studio.domain.record import derived_id
from gesture_studio.files import explained, replacing, user_folder
from gesture_studio.store.project_file import ProjectFile
from gesture_studio.store.rows import Damaged

KEPT = 5
_STAMP = "%Y%m%dT%H%M%S"


class Backup(NamedTuple):
    path: Path
    when: datetime


def backups_of(project_path: Path) -> list[Backup]:
    """The newest first."""
    paths = sorted(_folder(project_path).glob("????????T??????.gstudio"), reverse=True)
    return [Backup(path, datetime.strptime(path.stem, _STAMP).replace(tzinfo=UTC).astimezone()) for path in paths]


def back_up(file: ProjectFile, min_age: float = 0) -> None:
    """Copy a project that has changed since its newest backup, if that is at least `min_age` seconds old.

    A damaged project raises `Damaged`, so that it never pushes out a good copy.
    """
    now, kept = datetime.now(UTC), backups_of(file.path)
    with explained("back up", file.path):
        if kept and (
            (now - kept[0].when).total_seconds() < min_age or file.path.stat().st_mtime < kept[0].when.timestamp()
        ):
            return
        snapshot = file.snapshot()
        verdict = snapshot.query("PRAGMA quick_check(1)")[0][0]
        snapshot.close()
        if verdict != "ok":
            raise Damaged(file.path, "its pages fail their check")
        file.copy_to(_folder(file.path) / f"{now:{_STAMP}}.gstudio")
        for stale in backups_of(file.path)[KEPT:]:
            stale.path.unlink()


def restore(backup: Backup, project_path: Path) -> Path:
    """Put a backup beside the project, where its media is, under a name of its own."""
    names = (project_path.with_stem(f"{project_path.stem} restored {number}") for number in count(1))
    path = next(name for name in names if not name.exists())
    with replacing(path) as scratch:
        shutil.copyfile(backup.path, scratch)
    return path


def _folder(project_path: Path) -> Path:
    return user_folder("data") / "backups" / f"{project_path.stem[:60]}-{derived_id(project_path.resolve())}"
