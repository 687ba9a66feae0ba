-- An anti join that must mind NULLs.
SELECT count(*), sum(c_acctbal)
FROM customer
WHERE c_custkey NOT IN (SELECT o_custkey FROM orders WHERE o_orderdate >= DATE '1997-01-01')
