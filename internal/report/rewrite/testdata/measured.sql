-- The rows on which rewrites are made. other.sql has the same tables.
SET spark.sql.autoBroadcastJoinThreshold = -1;
SET spark.sql.shuffle.partitions = 20;
CREATE OR REPLACE TEMP VIEW a AS
SELECT id, id % 110 AS k, id % 130 AS j, id * 5 - 300 AS t, id / 7 AS x, CAST(id / 7 AS DECIMAL(10, 2)) AS m, concat('n', id) AS name,
  date_add(DATE '2024-01-01', CAST(id AS INT)) AS d, timestamp_seconds(id * 600) AS ts, named_struct('f', id) AS s
FROM range(150);
CREATE OR REPLACE TEMP VIEW b AS
SELECT id, id AS k, id + 7 AS j, id * 6 - 300 AS lo, id * 6 - 292 AS hi, id / 6 AS xlo, id / 6 + 0.2 AS xhi, concat('n', id * 2) AS name,
  date_add(DATE '2024-01-01', CAST(id AS INT)) AS dlo, if(id = 119, DATE '9999-12-31', date_add(DATE '2024-01-01', CAST(id AS INT) + 2)) AS dhi,
  timestamp_seconds(id * 700) AS tlo, timestamp_seconds(id * 700 + 900) AS thi, map('k', id) AS tags
FROM range(120);
CREATE OR REPLACE TEMP VIEW c AS SELECT id AS cid, id AS k, concat('c', id) AS label FROM range(120);
CREATE OR REPLACE TEMP VIEW hot AS SELECT id, if(id % 3 = 0, 0, id % 120) AS k, if(id % 3 = 0, 7, id % 120 + 7) AS j, concat('n', if(id % 3 = 0, 0, id % 120)) AS name FROM range(600);
CREATE OR REPLACE TEMP VIEW gaps AS SELECT id, if(id % 3 = 0, NULL, id % 140) AS k, if(id % 3 = 0, NULL, if(id % 3 = 1, 0, id % 140)) AS j FROM range(600);
