"""Writes a made-up log, plain and through each of Spark's codec classes, into this folder. It needs pyspark and Java."""

import json
from pathlib import Path

from pyspark.java_gateway import launch_gateway

EVENTS_PER_FLUSH = 8


def events() -> list[bytes]:
    tasks = [{"Event": "SparkListenerTaskEnd", "Stage ID": i // 7, "Task Info": {"Task ID": i, "Finish Time": i * 7919 % 10007}} for i in range(46)]
    log = [{"Event": "SparkListenerLogStart", "Spark Version": "4.1.2"}, *tasks, {"Event": "SparkListenerApplicationEnd", "Timestamp": 1}]
    return [json.dumps(event, separators=(",", ":")).encode() + b"\n" for event in log]


def main() -> None:
    folder = Path(__file__).parent
    (folder / "log").write_bytes(b"".join(events()))
    jvm = launch_gateway().jvm
    conf = jvm.org.apache.spark.SparkConf(False)
    conf.set("spark.io.compression.lzf.parallel.enabled", "false")  # so that a flush ends a chunk
    for codec in ("lz4", "snappy"):
        conf.set(f"spark.io.compression.{codec}.blockSize", "1k")
    for codec in ("zstd", "lz4", "snappy", "lzf"):
        file = jvm.java.io.FileOutputStream(str(folder / f"log.{codec}"))
        stream = jvm.org.apache.spark.io.CompressionCodec.createCodec(conf, codec).compressedContinuousOutputStream(file)
        for number, line in enumerate(events()):
            stream.write(line)
            if number % EVENTS_PER_FLUSH == 0:
                stream.flush()
        stream.close()


if __name__ == "__main__":
    main()
