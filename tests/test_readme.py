"""The README's console blocks run as they stand, and print what they show."""

import re
import shlex
import shutil

from support import EXAMPLES, ROOT


def test_the_walk_through_runs(run, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    steps = [step.splitlines() for block in blocks for step in f"\n{block}".split("\n$ ")[1:]]
    assert len(steps) > 15
    for command, *shown in steps:
        result = run(*shlex.split(command)[1:])
        assert result.code == (1 if "check" in command and "illegal" in command else 0), result
        assert set(shown) - {"..."} <= set(result.out.splitlines()), result.out
