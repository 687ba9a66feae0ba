-- Other rows, which depend on ${seed}: with NULLs, duplicates, the ends of each type, and now and then a table with none.
CREATE OR REPLACE TEMP VIEW draws AS
SELECT tab, transform(sequence(1, 9), i -> CAST(pmod(xxhash64(${seed}, tab, id % 14, i), 1000) AS INT)) AS r
FROM range(18), (SELECT id AS tab FROM range(5)) WHERE pmod(xxhash64(${seed}, tab), 9) > 0;
CREATE OR REPLACE TEMP VIEW picked AS
SELECT tab, CAST(r[0] % 5 AS BIGINT) AS id,
  array(0L, 0L, 1L, 2L, -1L, NULL)[r[1] % 6] AS k, array(0L, 7L, 7L, 1L, NULL)[r[2] % 5] AS j, array('n0', 'n0', 'n1', '', NULL)[r[3] % 5] AS name,
  transform(slice(r, 5, 2), n -> array(-9223372036854775807L - 1, -70000L, -9L, -8L, -1L, 0L, 1L, 7L, 8L, 9L, 17L, 4096L, 65536L, 9223372036854775807L, NULL)[n % 15]) AS ints,
  transform(slice(r, 6, 2), n -> array(double('-inf'), -1e300D, -0.3D, -0.0D, 0D, 0.25D, 0.26D, 3D, 1e300D, double('inf'), double('nan'), NULL)[n % 12]) AS floats,
  transform(slice(r, 7, 2), n -> array(-719162, -1, 0, 1, 2, 3, 4, 19723, 19724, 19727, 2932896, NULL)[n % 12]) AS days,
  transform(slice(r, 8, 2), n -> timestamp_millis(array(-1025000L, -1L, 0L, 1L, 511999L, 512000L, 1024000L, 86400000L, 253402300799000L, NULL)[n % 10])) AS times
FROM draws;
CREATE OR REPLACE TEMP VIEW a AS
SELECT id, k, j, ints[0] AS t, floats[0] AS x, CAST(k / 4 AS DECIMAL(10, 2)) AS m, name, date_from_unix_date(days[0]) AS d, times[0] AS ts, named_struct('f', k) AS s
FROM picked WHERE tab = 0;
CREATE OR REPLACE TEMP VIEW b AS
SELECT id, k, j, ints[0] AS lo, ints[1] AS hi, floats[0] AS xlo, floats[1] AS xhi, name, date_from_unix_date(days[0]) AS dlo, date_from_unix_date(days[1]) AS dhi,
  times[0] AS tlo, times[1] AS thi, map('k', id) AS tags
FROM picked WHERE tab = 1;
CREATE OR REPLACE TEMP VIEW c AS SELECT id AS cid, k, name AS label FROM picked WHERE tab = 2;
CREATE OR REPLACE TEMP VIEW hot AS SELECT id, k, j, name FROM picked WHERE tab = 3;
CREATE OR REPLACE TEMP VIEW gaps AS SELECT id, k, j FROM picked WHERE tab = 4;
