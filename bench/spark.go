package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

const sparkName = "Spark"

//go:embed spark.py
var sparkServer string

// hasSpark reports whether a Python can import pyspark.
func hasSpark(python string) bool { return exec.Command(python, "-c", "import pyspark").Run() == nil }

func startSpark(python, workFolder string) (*peer, error) {
	process := exec.Command(python, "-c", sparkServer)
	process.Dir, process.Env = workFolder, append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1", "PYSPARK_PYTHON="+process.Path)
	return startPeer(sparkName, process)
}

func sparkString(s string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(s) + "'"
}

func sparkView(name, file, format string) string {
	options := ""
	if format == "csv" {
		options = ", header true, inferSchema true"
	}
	return fmt.Sprintf("CREATE TEMPORARY VIEW %s USING %s OPTIONS (path %s%s)", name, format, sparkString(file), options)
}
