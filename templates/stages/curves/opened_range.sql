-- A second read, of the rows that may lie in those blocks.
SELECT * FROM previous
{# With groups the range is wider, and not worth the scans that some engines would repeat for it. #}
{% if not keys or dialect.has_cheap_subqueries %}
  WHERE score >= (SELECT MIN(score) AS lowest FROM opened_blocks) AND score <= (SELECT MAX(top_score) AS highest FROM opened_blocks)
{% endif %}
