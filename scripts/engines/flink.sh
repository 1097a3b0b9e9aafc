#!/usr/bin/env bash
# Runs Beam's job server for Flink on loopback until it is stopped: flink.sh [PORT | install].
# Each job gets a Flink cluster within that process. It needs JDK 17 and Maven.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
fetch_jars flink
exec java "${jvm[@]}" -cp "$jars/*" "$here/OnLoopback.java" \
  org.apache.beam.runners.flink.FlinkJobServerDriver \
  "${job_server[@]}" --flink-master='[local]' --flink-conf-dir="$here/flink"
