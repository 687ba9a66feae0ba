-- Three queries that run without complaint and do not return what they seem to.
CREATE TEMP VIEW accounts AS VALUES (9007199254740992, 'a'), (9007199254740993, 'b') AS t(account, plan);
CREATE TEMP VIEW payments AS VALUES (9007199254740992D), (NULL) AS t(account);
CREATE TEMP VIEW prices AS SELECT id % 10 AS item, id AS price FROM range(5000);

SELECT * FROM accounts a JOIN payments p ON a.account = p.account;

SELECT * FROM accounts WHERE account + 10 NOT IN (SELECT CAST(account AS BIGINT) FROM payments);

SELECT sum(a.price) FROM prices a JOIN prices b USING (item);
