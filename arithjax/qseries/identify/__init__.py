"""The weight of a truncated q-series: exact formulas first, and then estimates.

Searches run modulo a prime and only propose. What is confirmed has been checked exactly.

In the comments on thresholds, "the corpus" is the 82 series of benchmarks/series_corpus.py, each at
20, 30, 50 and 100 terms. A count is for one method run alone on those 328 cases, with no leading
exponent and one threshold changed. To judge the fit itself, it admits error bars from 0.01 to 0.35
and skips the checks on drift, parity and the numerator. With none changed, fricke.py then gives 73
right weights and no wrong one, growth.py 76 right and 7 wrong, and cusp_limit.py 30 and 4.
"""
