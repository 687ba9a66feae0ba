-- Changes to a Delta table, and what they did. Without --warehouse, the table goes when the run ends.
--   tenon query --data examples/shop -f examples/merge.sql
CREATE OR REPLACE TABLE accounts USING delta AS SELECT * FROM customers;

MERGE INTO accounts a
USING (VALUES (2, 'Birch Cycles', 'US'), (4, NULL, NULL), (9, 'Fir & Co', 'NO') AS v(customer_id, name, country)) changes
ON a.customer_id = changes.customer_id
WHEN MATCHED AND changes.name IS NULL THEN DELETE
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;

SELECT customer_id, before.name AS before, now.name AS now
FROM accounts VERSION AS OF 0 before FULL JOIN accounts now USING (customer_id)
WHERE before.name IS DISTINCT FROM now.name
ORDER BY customer_id;
