"""Spark's own fit, for comparison: mllib.py linear|logistic 'PATH/*.csv' OUT. Writes the first slope."""

import sys

from pyspark.ml.classification import LogisticRegression
from pyspark.ml.feature import VectorAssembler
from pyspark.ml.regression import LinearRegression
from pyspark.sql import SparkSession

family, paths, out = sys.argv[1:]
spark = SparkSession.builder.getOrCreate()
names = spark.read.csv(paths, header=True).columns
rows = spark.read.csv(paths, header=True, schema=", ".join(f"{name} double" for name in names))
rows = VectorAssembler(inputCols=names[:-1], outputCol="features").transform(rows)
fit = LinearRegression(labelCol="y") if family == "linear" else LogisticRegression(labelCol="y", tol=1e-10)
with open(out, "w") as file:
    file.write(f"term,estimate\n{names[0]},{float(fit.fit(rows).coefficients[0])}\n")
