{% from "fragments/numbers.sql" import probability_bin %}
-- The bin of each row. As in scikit-learn, a bin holds its upper edge, and the first also its lower one.
SELECT *, {{ probability_bin("score", q.bins) }} AS band FROM previous
