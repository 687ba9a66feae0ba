-- Most orders have no coupon, and the left join sends all those to one task.
SET spark.sql.autoBroadcastJoinThreshold = 100KB;
CREATE TEMP VIEW orders AS SELECT id AS order_id, if(id % 10 < 9, NULL, id % 100001) AS coupon_id FROM range(1200000);
CREATE TEMP VIEW coupons AS SELECT id AS coupon_id, id % 50 AS campaign FROM range(100000);

SELECT campaign, count(*), max(order_id)
FROM orders o LEFT JOIN coupons c ON o.coupon_id = c.coupon_id
GROUP BY campaign;
