"""Runs Spark jobs whose event logs the tests read.

    python job.py FOLDER   keeps the logs of `troubled`, `healthy` and `unusual` as NAME-VERSION.zstd,
                           cut down and scrubbed (needs zstd)
"""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Union

import pyspark
from pyspark.sql import DataFrame, SparkSession

Json = Union[dict[str, "Json"], list["Json"], str, float, bool, None]

# Whatever holds this must never be printed.
SECRET = "hunter2"
NO_BROADCAST = {"autoBroadcastJoinThreshold": "-1"}
SKEWED = "SELECT c.id, u.score FROM clicks c JOIN users u USING (user_id)"


@contextlib.contextmanager
def step(spark: SparkSession, name: str | None, settings: dict[str, str] | None = None) -> Iterator[None]:
    """Describes the executions within, and gives them settings under spark.sql."""
    spark.sparkContext.setLocalProperty("spark.job.description", name)
    for key, value in (settings or {}).items():
        spark.conf.set("spark.sql." + key, value)
    yield
    for key in settings or {}:
        spark.conf.unset("spark.sql." + key)


def drain(rows: DataFrame) -> None:
    rows.write.format("noop").mode("overwrite").save()


def run(spark: SparkSession, name: str, sql: str, settings: dict[str, str] | None = None) -> None:
    with step(spark, name, settings):
        drain(spark.sql(sql))


def make_views(spark: SparkSession) -> None:
    for name, sql in {
        # One user has 60% of the clicks.
        "clicks": "SELECT id, if(id % 10 < 6, 7, id) user_id, id % 1000 page_id FROM range(0, 2000000, 1, 4)",
        "users": "SELECT id user_id, hash(id) score FROM range(0, 2000000, 1, 2)",
        "pages": "SELECT id page_id, concat('page ', id) title FROM range(1000)",
        "visits": "SELECT id, id % 50 shop, string(id % 1000) page FROM range(12000)",
    }.items():
        spark.sql(sql).createTempView(name)


def troubled(spark: SparkSession) -> None:
    with step(spark, None):
        spark.table("clicks").join(spark.table("users"), "user_id").selectExpr("max(id + score)").collect()
    run(spark, "range", "SELECT count(*) FROM visits a JOIN visits b ON a.id < b.id AND a.id + 3 > b.id")
    run(spark, "many to many", "SELECT count(*) FROM visits a JOIN visits b USING (shop)")


def healthy(spark: SparkSession) -> None:
    with step(spark, None):
        star = spark.table("clicks").join(spark.table("pages"), "page_id").join(spark.table("users").where("user_id < 500"), "user_id", "left")
        totals = star.groupBy("title").count()
        totals.collect()
        totals.collect()
    run(spark, "one to one", "SELECT a.score + b.id FROM users a JOIN range(2000000) b ON a.user_id = b.id")
    few = "SELECT id, title FROM (SELECT id, id % 3 page_id FROM range(0, 900000, 1, 4)) JOIN pages USING (page_id)"
    run(spark, "few keys", few, NO_BROADCAST)
    run(spark, "few keys, four partitions", few, NO_BROADCAST | {"shuffle.partitions": "4", "adaptive.enabled": "false"})
    run(spark, "bands", "SELECT count(*) FROM clicks c JOIN range(10) b ON c.page_id BETWEEN b.id * 100 AND b.id * 100 + 99")


def unusual(spark: SparkSession) -> None:
    run(spark, "not adaptive", SKEWED, {"adaptive.enabled": "false", "shuffle.partitions": "16"})
    run(spark, "split", SKEWED, {"adaptive.skewJoin.skewedPartitionThresholdInBytes": "3m", "adaptive.advisoryPartitionSizeInBytes": "3m"})
    run(spark, "a little skew", SKEWED + " WHERE c.id < 400000 AND u.user_id < 400000", NO_BROADCAST)
    run(spark, "sorted, so run twice", SKEWED + " ORDER BY 2")
    run(spark, "late broadcast", SKEWED + " WHERE u.score % 100 = 0")
    run(spark, "empty side", "SELECT * FROM visits JOIN pages ON id = page_id WHERE title LIKE '%z'", NO_BROADCAST)
    run(spark, "cartesian", "SELECT count(*) FROM range(0, 3000, 1, 3) a JOIN range(0, 2000, 1, 2) b ON a.id = b.id OR a.id = -b.id", NO_BROADCAST)
    run(spark, "reused", """WITH shops AS (SELECT shop, count(*) n FROM visits JOIN pages ON id = page_id GROUP BY shop)
        SELECT a.n + b.n FROM shops a JOIN shops b USING (shop)""", NO_BROADCAST)
    run(spark, "subquery", "SELECT * FROM visits WHERE id > (SELECT max(id) FROM visits JOIN pages ON id = page_id)")
    with step(spark, "limit"):
        spark.sql("SELECT * FROM clicks c JOIN range(50000) r ON c.id < r.id").take(5)
    with step(spark, "cached"):
        pairs = spark.sql("SELECT a.id FROM visits a JOIN pages ON shop = page_id").cache()
        pairs.count()
        pairs.count()
    with step(spark, "rdd"):  # Spark logs stages for this, and no plan
        spark.sql("SELECT id FROM visits JOIN pages ON id = page_id").foreachPartition(lambda rows: list(rows) and None)
    create = f"""CREATE TABLE seen USING parquet OPTIONS (password '{SECRET}') AS
        SELECT id, page, double(id) weight FROM visits JOIN pages ON id = page_id AND concat(page, title) != '{SECRET}'"""
    with step(spark, create):
        spark.sql(create)
    run(spark, "casts", "SELECT count(*) FROM seen a JOIN pages ON page = page_id JOIN users ON weight = user_id AND user_id < 9")
    for count in (2, 3):
        spark.range(0, 400000, 1, 1).write.bucketBy(count, "id").saveAsTable(f"in{count}")
    run(spark, "buckets", "SELECT * FROM in2 JOIN in3 USING (id)", NO_BROADCAST)
    run(spark, "large broadcast", "SELECT max(length(pad)) FROM range(900000) JOIN (SELECT id, repeat(string(id), 90) pad FROM range(300000)) USING (id)")
    with contextlib.suppress(Exception):
        run(spark, "failed", f"SELECT if(c.id = 1999990, raise_error('{SECRET}'), score) FROM clicks c JOIN users USING (user_id)",
            {"adaptive.enabled": "false", "shuffle.partitions": "16"})
    if pyspark.__version__ >= "4.1":
        with contextlib.suppress(Exception):
            run(spark, "refused", "SELECT /*+ BROADCAST(u) */ id FROM clicks JOIN users u USING (user_id)", {"maxBroadcastTableSize": "8m"})
    threading.Timer(5, spark.sparkContext.cancelAllJobs).start()
    spark.sparkContext.setLocalProperty("spark.job.interruptOnCancel", "true")
    with contextlib.suppress(Exception):
        run(spark, "killed", "SELECT count(*) FROM range(0, 20000000, 1, 2) a JOIN range(100000) b ON a.id % 1001 > b.id % 77 + 999")
    threading.Event().wait(5)


def write_log(job: Callable[[SparkSession], None], folder: str) -> str:
    with tempfile.TemporaryDirectory() as warehouse:
        builder = SparkSession.builder.master("local[2]").appName(job.__name__)
        for key, value in {
            "eventLog.enabled": "true", "eventLog.dir": Path(folder).absolute().as_uri(), "ui.enabled": "false", "ui.showConsoleProgress": "false",
            "driver.memory": "2g", "sql.warehouse.dir": warehouse, "shop.login": SECRET, "eventLog.rolling.enabled": "false", "eventLog.compress": "false",
        }.items():
            builder = builder.config("spark." + key, value)
        spark = builder.getOrCreate()
        spark.sparkContext.setLogLevel("OFF")
        make_views(spark)
        job(spark)
        name = spark.sparkContext.applicationId
        spark.stop()
        return name


DROPPED_EVENTS = re.compile("BlockManager|ResourceProfile|ExecutorAdded|JobStart|JobEnd|MetricUpdates")
DROPPED_FIELDS = {
    "User", "Host", "Details", "details", "physicalPlanDescription", "Task Executor Metrics", "Push Based Shuffle", "Storage Level", "Callsite",
    "Stack Trace", "Full Stack Trace", "Accumulator Updates", "JVM Information", "Hadoop Properties", "System Properties", "Metrics Properties",
    "Classpath Entries", "jobTags", "Value", "Internal", "Count Failed Values",
}


def cut_down(value: Json) -> Json:
    if isinstance(value, list):
        return [cut_down(item) for item in value if not (isinstance(item, dict) and str(item.get("Name")).startswith("internal."))]
    if isinstance(value, dict):
        return {key: cut_down(item) for key, item in value.items()
                if key not in DROPPED_FIELDS and (not key.startswith("spark.") or re.match(r"spark\.(sql\.(?!warehouse)|shop)", key))}
    if isinstance(value, str):
        return re.sub(r"(file:)?/+(?:[\w.-]+/)+", r"\1/data/", value.split("\n\tat ")[0])
    return value


def store(job: Callable[[SparkSession], None], folder: str) -> None:
    with tempfile.TemporaryDirectory() as logs:
        name = write_log(job, logs)
        events = [json.loads(line) for line in Path(logs, name).read_text().splitlines()]
    text = "".join(json.dumps(cut_down(e), separators=(",", ":")) + "\n" for e in events if not DROPPED_EVENTS.search(e["Event"]))
    subprocess.run(["zstd", "-19", "-qfo", f"{folder}/{job.__name__}-{pyspark.__version__[:3]}.zstd"], input=text.encode(), check=True)


if __name__ == "__main__":
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    for each in (troubled, healthy, unusual):
        store(each, sys.argv[1])
