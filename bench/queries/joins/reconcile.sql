-- A full outer join of two sets that partly overlap.
SELECT count(early.o_custkey), count(late.o_custkey), sum(late.spent - early.spent)
FROM (SELECT o_custkey, sum(o_totalprice) AS spent FROM orders WHERE o_orderdate < DATE '1993-01-01' GROUP BY o_custkey) early
FULL JOIN (SELECT o_custkey, sum(o_totalprice) AS spent FROM orders WHERE o_orderdate >= DATE '1997-01-01' GROUP BY o_custkey) late
  ON early.o_custkey = late.o_custkey
