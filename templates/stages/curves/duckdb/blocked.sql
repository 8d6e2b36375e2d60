{# The product rounds away all but the leading bits of what it takes from x, and the difference is exact. So
   the result rises with x in steps, and is several times quicker than a logarithm behind a CASE. A factor
   above 1 would not do: just below a power of two, its product would also round x itself. #}
{% set steps = 2 ** (per_unit - 1).bit_length() %}
{% set kept = 1 - steps / 2.0 ** 53 %}
{% macro stepped(x) %}({{ x }} - {{ x }} * {{ kept }}){% endmacro %}
{% macro beyond(end) %}{{ "(score - (%r))" % end if end else "score" }}{% endmacro %}
{% set low, high = t.score_range %}
{% set span = low - high %}
{# Half a step less, so that a block begins at each power of two. To count at a threshold, rows/tallies.sql
   relies on the one at 0.5. #}
{% set shrunk = " * %r" % (1 - 0.5 / steps) if q.decision else "" %}
-- Blocks of scores, which are the finer the nearer to either end of their range.
-- At the lower end the second term is exactly 0, so that tiny scores keep their digits.
SELECT *, score AS low_score, score AS top_score,
  {{ stepped(beyond(low) ~ shrunk) }} + ({{ stepped(beyond(high)) }} - ({{ span - span * kept }})) AS block
FROM previous
