#!/usr/bin/env bash
# spark-submit from the conda environment in $RG_SPARK, to two executors on loopback.
# A --master among the arguments replaces those.
set -euo pipefail

export JAVA_HOME=$RG_SPARK/lib/jvm PYSPARK_PYTHON=$RG_SPARK/bin/python PYTHONDONTWRITEBYTECODE=1
export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1
SPARK_HOME=$("$PYSPARK_PYTHON" -c 'import pyspark; print(pyspark.__path__[0])')
SPARK_SCALA_VERSION=$(find "$SPARK_HOME/jars" -name 'spark-core_*' | sed -E 's/.*_([0-9.]+)-.*/\1/')
export SPARK_HOME SPARK_SCALA_VERSION

exec "$SPARK_HOME/bin/spark-submit" --master 'local-cluster[2,1,3072]' --executor-memory 3g \
    --conf spark.ui.enabled=false --conf spark.log.level=ERROR \
    --conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1 "$@"
