-- The same numbers, in a form in which the statistics of a Parquet file cannot hide a NaN.
SELECT *, {% for column in columns %}WITH_NAN({{ column }}) AS {{ column }},{% endfor %} FROM previous
