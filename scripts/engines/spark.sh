#!/usr/bin/env bash
# Runs Beam's job server for Spark on loopback until it is stopped: spark.sh [PORT | install].
# Each job gets a local Spark with $CORES cores, or with all. It needs JDK 17 and Maven.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
fetch_jars spark
export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1
exec java "${jvm[@]}" -Dspark.ui.enabled=false -cp "$jars/*" "$here/OnLoopback.java" \
  org.apache.beam.runners.spark.SparkJobServerDriver \
  "${job_server[@]}" --spark-master-url="local[${CORES:-*}]"
