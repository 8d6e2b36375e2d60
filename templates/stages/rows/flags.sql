{# DuckDB counts in an array, not a hash table, if it can tell that all keys together fit in 12 bits.
   It cannot of a boolean, but can of a remainder. #}
-- The flags as {{ "numbers" if as_numbers else "booleans again" }}.
SELECT *,
  {% for flag in ["is_complete", "is_odd", "flagged"] %}
    {{ "ONE_OR_ZERO(%s) %% 2" % flag if as_numbers else flag ~ " = 1" }} AS {{ flag }},
  {% endfor %}
FROM previous
