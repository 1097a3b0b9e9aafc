# What the engines' scripts share. Each takes a port, or `install` to fetch its engine and end.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=${COREFBEAM_ENGINES:-${XDG_CACHE_HOME:-$HOME/.cache}/corefbeam/engines}
port=${1:-8099}

# Sets $jars to a folder with the jars that $1.xml names, which Maven fetches once.
fetch_jars() {
  jars="$cache/$1-$(cksum <"$here/$1.xml" | cut -d' ' -f1)"
  if [[ ! -d "$jars" ]]; then
    echo "Fetching $1 into $jars. This happens once." >&2
    mvn --quiet --batch-mode --file "$here/$1.xml" dependency:copy-dependencies \
      -DincludeScope=runtime -DoutputDirectory="$jars.partial" >&2
    mv "$jars.partial" "$jars"
  fi
  [[ "$port" != install ]] || exit 0
}

# The work is done in Python, so the JVM is kept small, and spends little on compiling itself.
jvm=(-Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Djava.net.preferIPv4Stack=true)
# Both engines serialise by reflection, which Java 17 allows only where it is told to. Without
# sun.security.action, Spark cannot report some failed tasks, and the job waits for ever.
for package in java.io java.lang java.lang.invoke java.lang.reflect java.net java.nio java.util \
  java.util.concurrent java.util.concurrent.atomic jdk.internal.ref sun.nio.ch sun.nio.cs \
  sun.security.action sun.util.calendar; do
  jvm+=("--add-opens=java.base/$package=ALL-UNNAMED")
done
job_server=(--job-host=127.0.0.1 --job-port="$port" --artifact-port=0 --expansion-port=0)
