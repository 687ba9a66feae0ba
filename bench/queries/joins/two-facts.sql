-- Both sides are large.
SELECT o_orderstatus, count(*), sum(l_tax), min(l_shipdate)
FROM orders JOIN lineitem ON o_orderkey = l_orderkey
GROUP BY o_orderstatus
