"""One small case for each kind of fault that fuzzing the readers brought to light."""

import tomllib

import pytest


def regiments(run, *rows):
    result = run("import", "--catalog", "diskwars", stdin="\n".join(["Force,Name", *rows]))
    return tomllib.loads(result.out)["regiment"], result.err


@pytest.mark.parametrize("stray", ["n/a", "N/A", "-", "?", "#REF!", "#N/A", "none"])
def test_a_stray_value_in_the_force_column_starts_no_force(run, stray):
    found, said = regiments(run, "1,Queen Helga", f"{stray},Gyrocopter", "1,Flame Cannon")
    assert found == [{"hero": "Queen Helga", "units": ["Gyrocopter", "Flame Cannon"]}]
    assert f':3: warning: "{stray}"' in said


def test_a_row_can_go_back_to_an_earlier_force(run):
    found, _ = regiments(run, "1,Queen Helga", "Rear,Thorgrim Grudgebearer", "1,Gyrocopter")
    assert found == [
        {"hero": "Queen Helga", "units": ["Gyrocopter"]},
        {"label": "Rear", "hero": "Thorgrim Grudgebearer"},
    ]
