WITH found AS (
  SELECT sm_time FROM previous
  WHERE (UTC_CLOCK(sm_time) IS NULL AND TRIM(AS_TEXT(sm_time)) <> '')
    -- As seconds, a date such as 20240115 would fall in 1970.
    OR NUMBER_OR_NULL(sm_time) BETWEEN 19000101 AND 29991231
)
-- Some values of a column without a type that are neither missing nor a time.
SELECT sm_time AS "time" FROM found LIMIT 100
