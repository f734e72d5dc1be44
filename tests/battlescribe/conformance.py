"""Runs BattleScribe conformance cases through the engine: python conformance.py DIR

The expectations are those of BattleScribe itself. The exit code is 1 when fewer than 97% pass.
"""

import sys
from pathlib import Path

import yaml
from case_expectations import differences
from case_session import Session

ENGINE = "battlescribe"
PASS_MARK = 0.97


def for_engine(table):
    return {**table, **(table.get("engines") or {}).get(ENGINE, {})}


def run_case(case):
    """What went wrong, if anything."""
    session = Session(case)
    for number, step in enumerate(case["steps"], 1):
        if ENGINE in step.get("skipEngines", ()):
            continue
        try:
            if "action" in step:
                session.act(for_engine(step))
            elif "expectedState" in step and (
                found := differences(for_engine(step["expectedState"]), session)
            ):
                return f"step {number}: {'; '.join(found)}"
        except Exception as error:  # an action that raises fails its case
            return f"step {number}: {error!r}"
    return None


def main(folder):
    passed = failed = skipped = 0
    for path in sorted(Path(folder).rglob("*.yaml")):
        case = yaml.safe_load(path.read_text("utf-8"))
        stance = (case.get("engines") or {}).get(ENGINE)
        if stance == "skip":
            skipped += 1
        elif (fault := run_case(case)) and stance != "fail":
            failed += 1
            print(f"FAILED {case['id']}: {fault}")
        else:
            passed += 1
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 0 if passed and passed >= PASS_MARK * (passed + failed) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
