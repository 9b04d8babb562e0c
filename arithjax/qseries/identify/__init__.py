"""The weight of a truncated q-series: exact formulas first, and then estimates.

Searches run modulo a prime and only propose. What is confirmed has been checked exactly.
"""
