-- A large table looks up a small one.
SELECT p_mfgr, count(*), sum(l_discount)
FROM lineitem JOIN part ON l_partkey = p_partkey
GROUP BY p_mfgr
