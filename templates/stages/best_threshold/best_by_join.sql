WITH peaks AS (SELECT {{ keys }} MAX(merit) AS best FROM {{ judged }} GROUP BY ALL)
-- The best merit. Over many levels, DuckDB joins it faster than it runs a window.
SELECT *, peak.best AS best FROM {{ judged }} AS own JOIN peaks AS peak ON {{ keys.match("own", "peak") }}
