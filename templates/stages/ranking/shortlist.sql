WITH cuts AS (
  -- The totals of each list, and the score at the last place that matters.
  SELECT {{ keys }} NTH_HIGHEST(place_score, {{ q.depth }}) AS cut, {% include "fragments/list_totals.sql" %} FROM listed GROUP BY ALL
)
-- Only these items are sorted. A relevant one below the cut still counts towards the best possible list.
SELECT * FROM listed AS own JOIN cuts AS whole ON {{ keys.match("own", "whole") }}
WHERE CASE WHEN grade > 0 THEN TRUE ELSE place_score >= whole.cut END
