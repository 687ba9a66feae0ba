-- Spark takes every string for 20 bytes.
CREATE TEMP VIEW links AS SELECT id % 50000 AS page_id FROM range(2000000);
CREATE TEMP VIEW pages AS SELECT id AS page_id, concat(id, repeat('text ', 1000)) AS body FROM range(50000);

SELECT max(body) FROM links l JOIN pages p ON l.page_id = p.page_id;
