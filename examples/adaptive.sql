-- tenon explain --analyze -f examples/adaptive.sql
CREATE TABLE events USING parquet AS SELECT id, xxhash64(id) AS device FROM range(2000000);
SELECT max(a.device) FROM events a JOIN events b ON a.id = b.id WHERE b.device % 100 = 0;
