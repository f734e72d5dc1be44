"""The fixture that the BattleScribe tests share."""

import pytest
from moth_fair import Fair, moths


@pytest.fixture
def fair(tmp_path, run):
    """Moth Fair's data, in the folder `data`."""
    game = Fair(tmp_path, run)
    game.data(*moths())
    return game
