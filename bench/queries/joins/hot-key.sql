-- Half of the large side has one key.
SELECT count(*), sum(o_totalprice)
FROM lineitem JOIN orders ON CASE WHEN l_linestatus = 'O' THEN 1 ELSE l_orderkey END = o_orderkey
