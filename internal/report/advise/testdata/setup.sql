SET spark.sql.autoBroadcastJoinThreshold=20k;
CREATE TEMP VIEW small AS SELECT id AS k FROM range(100);
CREATE TEMP VIEW big AS SELECT id AS k, id % 100 AS v FROM range(20000);
CREATE TEMP VIEW hot AS SELECT if(id % 2 = 0, 0, id) AS k, id AS n FROM range(20000);
CREATE TABLE gappy AS SELECT if(id % 4 = 0, NULL, id) AS k FROM range(1000);
CREATE TEMP VIEW wordy AS SELECT id AS k, concat(id, repeat('x', 1000)) AS body FROM range(100);
