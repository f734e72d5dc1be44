"""What tells Old World Builder's saved list from our own JSON.

It lies apart from its reader, so that our own lists need not wait for the readers to load.
"""

from __future__ import annotations

import re

_OWN_KEY = re.compile(r'"(?:name_en|armyComposition)"\s*:|"game"\s*:\s*"the-old-world"')


def is_saved_list(text: str) -> bool:
    return text.lstrip().startswith("{") and _OWN_KEY.search(text) is not None
