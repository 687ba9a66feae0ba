-- The folders that end in _rows are plain Parquet, with the rows that tables should have. DIR is a temporary folder.
CREATE TEMP VIEW typed AS SELECT * FROM VALUES
  (1, true, -128Y, -32768S, -9223372036854775808L, 0.1F, -1.5E300, -1.25, -99999999999999999999999999999999999.999, 'a b/c=%d:é+#?', X'00FF',
   DATE'0001-01-01', TIMESTAMP'1969-12-31 23:59:59.999999Z', TIMESTAMP_NTZ'2024-02-29 12:00:00.000001',
   array(1, NULL), map('k', array(1.5D)), named_struct('a', 1, 'b', named_struct('c', 'x'))),
  (2, false, 127Y, 32767S, 9223372036854775807L, 1.5F, double('-Infinity'), 0.00, 0.001, repeat('z', 40), X'',
   DATE'9999-12-31', TIMESTAMP'2024-11-03 06:30:00Z', TIMESTAMP_NTZ'1970-01-01 00:00:00',
   array(), map(), named_struct('a', 2, 'b', NULL)),
  (3, true, 0Y, 0S, 0L, float('Infinity'), 1E-7, 9.99, 12345678901234567890.123, repeat('z', 32) || '😀', X'41',
   DATE'2024-02-29', TIMESTAMP'2024-11-03 06:30:00.000123Z', TIMESTAMP_NTZ'9999-12-31 23:59:59.999999',
   array(3), map('', NULL), named_struct('a', NULL, 'b', named_struct('c', 'y'))),
  (4, NULL, NULL, NULL, NULL, NULL, double('NaN'), NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
  AS t(k, flag, tiny, small, big, single, dbl, narrow, wide, txt, bytes, day, instant, wall, list, pairs, nested);

CREATE TABLE delta.`DIR/types` USING delta OPTIONS (maxRecordsPerFile 1) AS TABLE typed;
CREATE TABLE delta.`DIR/one_file` USING delta AS TABLE typed;
INSERT OVERWRITE DIRECTORY 'DIR/types_rows' USING parquet TABLE typed;

CREATE TABLE delta.`DIR/partitions` USING delta PARTITIONED BY (flag, tiny, small, big, dbl, txt, day, instant, wall) AS TABLE typed;
INSERT OVERWRITE DIRECTORY 'DIR/partitions_rows' USING parquet TABLE typed;

CREATE TEMP VIEW keyed AS SELECT int(id) AS k, id % 3 AS p, named_struct('a', string(id), 'b', array(named_struct('c', id))) AS s FROM range(12);
CREATE TEMP VIEW edited AS SELECT k, if(k = 4, 7, p) AS p, s FROM keyed WHERE k <> 2;

CREATE TABLE delta.`DIR/by_name` USING delta PARTITIONED BY (p) TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.checkpointInterval = 2) AS TABLE keyed;
CREATE TABLE delta.`DIR/by_id` USING delta PARTITIONED BY (p) TBLPROPERTIES (delta.columnMapping.mode = 'id', delta.checkpointInterval = 2) AS TABLE keyed;
CREATE TABLE delta.`DIR/classic` USING delta PARTITIONED BY (p) TBLPROPERTIES (delta.checkpointInterval = 2) AS TABLE keyed;
CREATE TABLE delta.`DIR/v2` USING delta PARTITIONED BY (p) TBLPROPERTIES (delta.checkpointInterval = 2, delta.checkpointPolicy = 'v2') AS TABLE keyed;
CREATE TABLE delta.`DIR/structs` USING delta PARTITIONED BY (p)
  TBLPROPERTIES (delta.checkpointInterval = 2, delta.checkpoint.writeStatsAsJson = false, delta.checkpoint.writeStatsAsStruct = true) AS TABLE keyed;
CREATE TABLE delta.`DIR/feed` USING delta PARTITIONED BY (p) TBLPROPERTIES (delta.enableChangeDataFeed = true) AS TABLE keyed;
INSERT OVERWRITE DIRECTORY 'DIR/edited_rows' USING parquet TABLE edited;
