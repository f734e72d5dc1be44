"""A folder's backup, and its restoration."""

import io
import os
import zipfile

import pytest
from support import DISKWARS

from armybuilder.model.report import InputError
from armybuilder.session import backups

HOUSE = 'kind = "house"\nname = "%s"\n'


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def test_a_backup_unpacks_as_the_folder_that_it_was(write, tmp_path):
    files = {"a.toml": DISKWARS, "club/h.toml": HOUSE % "H", ".b.toml.1.deleted": DISKWARS}
    for name, text in {**files, ".git/config": "x"}.items():
        write(f"lists/{name}", text)
    (tmp_path / "copy.zip").write_bytes(backups.back_up(tmp_path / "lists"))
    assert contents(backups.unpacked_beside(tmp_path / "copy.zip")) == files
    write("copy/a.toml", "edited")
    assert contents(backups.unpacked_beside(tmp_path / "copy.zip"))["a.toml"] == "edited"


def test_the_state_tells_what_no_backup_holds(write, tmp_path):
    path = write("a.toml", DISKWARS)
    assert backups.backup_state(tmp_path) == (False, 1)
    backups.back_up(tmp_path)
    assert backups.backup_state(tmp_path) == (True, 0)
    os.utime(path, (0, path.stat().st_mtime + 60))
    assert backups.backup_state(tmp_path) == (True, 1)


def test_a_list_that_differs_is_kept_beside_the_one_here_but_only_once(write, tmp_path):
    write("a.toml", "# mine\n")
    backup = zipped({"a.toml": "# theirs\n", "__MACOSX/._a.toml": ""})
    assert backups.restore(tmp_path, backup, "b.zip") == (["a-2.toml"], 0, ["__MACOSX/._a.toml"])
    assert backups.restore(tmp_path, backup, "b.zip").added == []
    assert contents(tmp_path) == {"a.toml": "# mine\n", "a-2.toml": "# theirs\n"}


@pytest.mark.parametrize(("house", "added"), [("Ours", "a.toml"), ("Theirs", "restored-1/a.toml")])
def test_a_restored_list_never_gets_another_house_file(house, added, write, tmp_path):
    write("h.toml", HOUSE % "Ours")
    backup = zipped({"a.toml": DISKWARS + 'house = "h.toml"', "h.toml": HOUSE % house})
    assert added in backups.restore(tmp_path, backup, "b.zip").added
    assert (tmp_path / added).with_name("h.toml").read_text() == HOUSE % house


@pytest.mark.parametrize("name", ["../b.toml", "/b.toml", "c:/b.toml", "..\\b.toml"])
def test_a_zip_that_leads_out_of_the_folder_writes_nothing(name, tmp_path):
    with pytest.raises(InputError, match="outside the folder"):
        backups.restore(tmp_path / "lists", zipped({"a.toml": "", name: ""}), "b.zip")
    assert contents(tmp_path) == {}


def test_serve_refuses_a_file_that_is_no_backup(run, write, tmp_path):
    (tmp_path / "photos.zip").write_bytes(zipped({"cat.jpg": ""}))
    for name in (write("a.toml", DISKWARS).name, "photos.zip"):
        result = run("serve", name)
        assert (result.code, "no backup" in " ".join(result.err.split())) == (2, True)
