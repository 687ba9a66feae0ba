"""python live.py FOLDER writes the event logs of a troubled job and a healthy one, under Spark's own log settings.

The jobs are just over the floors, as CI waits for them.
"""

import os
import sys
from pathlib import Path

from pyspark.sql import SparkSession

USERS = "range(0, 50000, 1, 1) u"
JOBS = {
    "troubled": [
        f"SELECT /*+ MERGE(u) */ max(c.id) FROM range(1300000) c JOIN {USERS} ON if(c.id % 10 < 8, 7, c.id % 50000) = u.id",
        "SELECT count(*) FROM range(11000) a JOIN range(11000) b ON a.id < b.id AND a.id + 3 > b.id",
        "SELECT count(*) FROM range(8000) a JOIN range(8000) b ON a.id % 50 = b.id % 50",
    ],
    "healthy": [f"SELECT /*+ MERGE(u) */ max(c.id) FROM range(1300000) c JOIN {USERS} ON c.id % 50000 = u.id"],
}
SETTINGS = {
    "spark.eventLog.enabled": "true", "spark.eventLog.dir": Path(sys.argv[1]).absolute().as_uri(), "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "16", "spark.hadoop.fs.s3a.secret.key": "hunter2",
    # A JVM that lives for seconds never earns back its optimising compiler.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
for name, queries in JOBS.items():
    with SparkSession.builder.master("local[2]").appName(name).config(map=SETTINGS).getOrCreate() as spark:
        for query in queries:
            spark.sql(query).collect()
