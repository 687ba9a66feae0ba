"""Serves the requests of peer.go with a local Spark, on all cores."""
import json
import sys
import time

from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.master("local[*]")
    .config("spark.driver.memory", "4g")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.log.level", "OFF")
    .config("spark.sql.session.timeZone", "UTC")
    .config("spark.ui.enabled", "false")
    .config("spark.ui.showConsoleProgress", "false")
    .getOrCreate()
)
for line in sys.stdin:
    request = json.loads(line)
    try:
        start = time.perf_counter()
        rows = spark.sql(request["sql"]).collect()
        reply = {"seconds": time.perf_counter() - start}
        if request["fetch"]:
            reply["rows"] = [["NULL" if value is None else str(value) for value in row] for row in rows]
    except Exception as error:
        reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)

# Waiting for the JVM makes its memory count as this process's.
jvm = spark.sparkContext._gateway.proc
spark.stop()
jvm.stdin.close()
jvm.wait()
