#!/bin/sh
# Runs every script on other people's data, or a sample of it: run.sh PYTHON SHARED
set -eu
python=$1 samples=$2/battlescribe cases=$2/cases
if [ ! -d "$samples" ]; then
  echo "There is no sample data in $samples, so the scripts that need it are skipped."
  exit 0
fi
# Two run at a time, the slowest first. If any fails, so does xargs.
sed "s|^|$(dirname "$0")/|" <<SCRIPTS | xargs -t -L 1 -P 2 "$python"
pasted.py $samples
planting.py $samples $cases/community.toml 3
filling.py $samples 1
sweep.py $samples 1
upgrades.py $samples
packs.py $samples 2 wh40k-10e sigmar Old-World mordheim
mutations.py $samples 9 2
spoiling.py $samples 9
round_trips.py $samples 9
printouts.py $samples $cases/community.toml 4
wounds.py $samples 15
attacks.py $samples $cases/odds.json 30
rosters.py $samples
offers.py $samples
conformance.py $samples/spec
community.py $samples $cases/community.toml
rulebooks.py $samples $cases/rulebooks.toml
turns.py $samples 20 11e sigmar Old-World
leaders.py $samples
pairings.py $samples
shapes.py $samples 25 Old-World kingsofwar call-to-arms
SCRIPTS
