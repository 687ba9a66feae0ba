-- Made the folder warehouse-delta, from this folder: tenon query --warehouse warehouse-delta -f warehouse-delta.sql
CREATE TABLE sales (region STRING, id BIGINT NOT NULL) USING delta PARTITIONED BY (region) COMMENT 'all sales';
INSERT INTO sales VALUES ('N', 1);
CREATE TABLE notes USING delta LOCATION 'external' AS SELECT 'kept' AS note;
