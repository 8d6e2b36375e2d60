-- A second read, of the rows that may lie in those blocks.
SELECT * FROM previous
{% if not keys %}
  WHERE score >= (SELECT MIN(score) AS lowest FROM opened_blocks) AND score <= (SELECT MAX(top_score) AS highest FROM opened_blocks)
{% endif %}
