-- Most clicks are on one page, and the pages are too many to broadcast.
SET spark.sql.autoBroadcastJoinThreshold = 100KB;
CREATE TEMP VIEW clicks AS SELECT id AS click_id, if(id % 10 < 9, 0, id % 100001) AS page_id FROM range(1200000);
CREATE TEMP VIEW pages AS SELECT id AS page_id, id % 50 AS site FROM range(100000);

SELECT site, max(sha2(concat(click_id, site), 256))
FROM clicks c JOIN pages p ON c.page_id = p.page_id
GROUP BY site;
