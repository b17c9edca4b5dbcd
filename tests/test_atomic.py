import errno
import os
import shutil
from contextlib import suppress
from itertools import count

import pytest

from spacy_acos import AcosError
from spacy_acos.atomic import replacing


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "scores.json"
    path.write_text("old")
    with pytest.raises(OSError, match="disk full"), replacing(path) as unfinished:
        unfinished.write_text("ne")
        raise OSError("disk full")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_folder_is_replaced_whole(tmp_path):
    for name in ("old", "new"):
        with replacing(tmp_path / "a/model") as unfinished:
            unfinished.mkdir()
            (unfinished / name).touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a", "model", "new"]


def write_model(folder, age):
    (folder / "part").mkdir(parents=True)
    for name in ("config", "part/weights", age):
        (folder / name).write_text(age)


def whole_models(root):
    """Their ages, by folder."""
    found = {}
    for config in root.rglob("config"):
        age = config.read_text()
        files = [config.parent / name for name in ("part/weights", age)]
        if age and all(file.is_file() and file.read_text() == age for file in files):
            found[str(config.parent.relative_to(root))] = age
    return found


def refuse_to_move(monkeypatch, folder, code):
    def rename(source, target, rename=os.rename):
        if os.fspath(source) == str(folder):
            raise OSError(code, os.strerror(code))
        rename(source, target)

    monkeypatch.setattr(os, "rename", rename)


@pytest.mark.parametrize("is_mounted", [False, True])
@pytest.mark.parametrize("error", [KeyboardInterrupt, PermissionError])
def test_a_whole_model_survives_a_stop_at_any_step(tmp_path, monkeypatch, error, is_mounted):
    def replace_until(last):
        root, steps = tmp_path / str(last), count()
        write_model(root / "model", "old")

        def watched(function):
            def step(*args, **kwargs):
                # What a kill would leave. Only the volume outlives a container.
                assert whole_models(root / "model" if is_mounted else root)
                if next(steps) == last:
                    raise error
                return function(*args, **kwargs)

            return step

        with monkeypatch.context() as patch, suppress(error, AcosError):
            if is_mounted:
                refuse_to_move(patch, root / "model", errno.EBUSY)
            for module, name in [
                (os, "rename"),
                (os, "unlink"),
                (os, "rmdir"),
                (shutil, "copyfile"),
            ]:
                patch.setattr(module, name, watched(getattr(module, name)))
            with replacing(root / "model") as unfinished:
                write_model(unfinished, "new")
        assert whole_models(root / "model") if is_mounted else "model" in whole_models(root)
        return root if next(steps) <= last else None

    root = next(filter(None, map(replace_until, count())))
    assert int(root.name) > 5 and whole_models(root) == {"model": "new"}
    assert not (root / "model/old").exists() and len(list(root.iterdir())) == 1


def test_a_locked_folder_stays_and_the_new_one_is_named(tmp_path, monkeypatch):
    write_model(tmp_path / "model", "old")
    refuse_to_move(monkeypatch, tmp_path / "model", errno.EACCES)
    with pytest.raises(AcosError) as caught, replacing(tmp_path / "model") as unfinished:
        write_model(unfinished, "new")
    kept = str(caught.value).rpartition(os.sep)[2].removesuffix(".")
    assert whole_models(tmp_path) == {"model": "old", kept: "new"}
