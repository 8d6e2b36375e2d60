WITH found AS (SELECT sm_key FROM previous WHERE ABS(sm_key) BETWEEN 9007199254740992.0 AND 1e308)
-- Some keys that are doubles from 2^53 on, where one stands for several integers.
SELECT sm_key AS "key" FROM found LIMIT 3
