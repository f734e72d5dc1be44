"""The exact odds of one unit's attacks on another.

`combatants.py` reads a unit, `attack.py` chooses and orders its weapons, one of the attack
sequences turns each weapon into a volley, and `casualties.py` works out what the volleys do.
"""
