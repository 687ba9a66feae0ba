-- Two keys and a residual condition.
SELECT count(*), max(ps_supplycost)
FROM partsupp JOIN lineitem
  ON ps_suppkey = l_suppkey AND ps_partkey = l_partkey AND ps_availqty < 100 * l_quantity
