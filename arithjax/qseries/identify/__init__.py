"""The weight of a truncated q-series: exact formulas first, and then estimates.

Searches run modulo a prime and only propose. What is confirmed has been checked exactly.

In the comments on thresholds, "the corpus" is the 82 series of benchmarks/series_corpus.py, each at
20, 30, 50 and 100 terms. A count is for one method run alone on those 328 cases, with no leading
exponent and one threshold changed. With none changed, fricke.py gives 73 right weights and no wrong
one, growth.py 76 right and 7 wrong, and cusp_limit.py 30 right and 4 wrong.
"""
