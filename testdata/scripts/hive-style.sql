-- In the style of a job that began in Hive: substituted variables, staging tables, multi-inserts and swaps by renaming.
set hivevar:dt=20250302;
set hivevar:db=ods_demo;
set hive.exec.dynamic.partition=true;
set hive.exec.dynamic.partition.mode=nonstrict;
set spark.sql.shuffle.partitions=4;

drop database if exists ${hivevar:db} cascade;
create schema ${hivevar:db} with dbproperties ('team'='etl');
use ${db};

create table `log` (
  uid bigint comment 'user; not unique',
  act varchar(8),
  kv map<string,string>,
  cost double
) using parquet comment 'one row for each event'
partitioned by (dt string, hr int)
tblproperties ('retention'='30');

insert into table log partition (dt='20250301', hr)
select id % 7, elt(cast(id % 3 + 1 as int), 'view', 'cart', 'buy'), map('src', concat('s', id % 2)), id / 4, cast(id % 3 as int) from range(60);
insert into table log partition (dt='${dt}', hr=0) values (1, 'buy', null, 2.5), (9, 'view', map('src', 's9'), null);
insert into log partition (dt, hr) values (2, 'cart', map(), 1, '${dt}', 7), (3, 'buy', null, 4, null, 1), (4, 'buy', null, 8, 'a/b=c', null);
show partitions log;
show partitions log partition (dt='${dt}');

-- A static overwrite clears every partition under its prefix.
insert overwrite table log partition (dt='20250301', hr)
select id % 5, 'buy', map('src', 'redo'), id, 23 from range(10) distribute by id % 2 sort by id;
select dt, hr, count(*), sum(cost) from log group by dt, hr;

create table buys (uid bigint, n bigint) using json partitioned by (dt string);
create table srcs (src string, n bigint) using csv options (header 'true', sep '|');
from (select * from log where dt like '2025%') l
insert overwrite table buys partition (dt) select uid, count(*), dt where act = 'buy' group by uid, dt
insert into table srcs select kv['src'], count(*) group by kv['src'];
select * from buys;
select * from srcs;

drop table if exists tmp_rank;
create table tmp_rank using parquet as
select /*+ mapjoin(b) */ l.uid, sum(l.cost) cost, max(b.n) buys, rank() over (order by sum(l.cost) desc nulls last) rk
from ${db}.log l left join buys b on l.uid = b.uid and l.dt = b.dt group by l.uid;
create table user_rank like tmp_rank;
alter table user_rank rename to user_rank_old;
alter table tmp_rank rename to user_rank;
drop table user_rank_old purge;
alter table user_rank add columns (tier string default 'none' comment 'added later');
insert into user_rank (uid, rk, tier) values (99, 99, 'gold');
select ${db}.user_rank.* from user_rank where tier = 'none' or rk > 50;

alter table log add if not exists partition (dt='20250303', hr=0) partition (dt='${dt}', hr=0);
alter table log partition (dt='${dt}', hr=7) rename to partition (dt='${dt}', hr=8);
alter table log drop partition (dt='20250301', hr=23);
truncate table log partition (dt='${dt}', hr=0);
msck repair table log;
show partitions log;
select uid, act, dt, hr from log;

create global temporary view top2 as select uid from user_rank where rk <= 2;
cache table top_log as select l.* from log l left semi join global_temp.top2 t on l.uid = t.uid;
select count(*), current_database() from top_log;
uncache table top_log;
drop view top_log;
show tblproperties log ('retention');
show columns in user_rank;

drop view global_temp.top2;
use default;
drop database ${db} cascade;
