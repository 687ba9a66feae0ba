-- A NOT IN of two columns that may be NULL is a nested loop.
CREATE TEMP VIEW stock AS SELECT nullif(id % 100, -1) AS store, nullif(id div 100, -1) AS item FROM range(50000);
CREATE TEMP VIEW sold AS SELECT nullif(id % 100, -1) AS store, nullif(id div 50, -1) AS item FROM range(30000);

SELECT store, count(*) FROM stock WHERE (store, item) NOT IN (SELECT store, item FROM sold) GROUP BY store;
