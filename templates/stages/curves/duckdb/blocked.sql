{# Veltkamp's split: x rounded to its leading bits, by arithmetic alone. It takes a third of the time of a
   logarithm behind a CASE. The scale keeps it from overflowing. Each step rises with x, so a block is a range. #}
{% set dropped = 2.0 ** (53 - (per_unit - 1).bit_length()) %}
{% set scale = 0.25 / dropped %}
{% macro rounded(x) %}({{ x }} * {{ dropped + 1 }} - ({{ x }} * {{ dropped + 1 }} - {{ x }})){% endmacro %}
{% macro beyond(end, scale) %}{{ rounded("(score * %r%s)" % (scale, " - (%r)" % (end * scale) if end else "")) }}{% endmacro %}
{% set low, high = t.score_range %}
{% set span = low * scale - high * scale %}
{# Half a step less, so that a block begins at each power of two. To count at a threshold, rows/tallies.sql
   relies on the one at 0.5. #}
{% set shrunk = scale * (1 - dropped / 2.0 ** 54) if q.decision else scale %}
-- Blocks of scores, which are the finer the nearer to either end of their range.
-- At the lower end the second term is exactly 0, so that tiny scores keep their digits.
SELECT *, score AS low_score, score AS top_score,
  {{ beyond(low, shrunk) }} + ({{ beyond(high, scale) }} - ({{ span * (dropped + 1) - (span * (dropped + 1) - span) }})) AS block
FROM previous
