package main

import (
	_ "embed"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

var (
	//go:embed delta_tables.py
	deltaTables string
	//go:embed iceberg_tables.py
	icebergTables string
)

// tableFormat is Delta or Iceberg, whose tables a Python package makes, so that none is of Tenon's own writing.
type tableFormat struct{ name, pythonPackage, script string }

var (
	delta   = &tableFormat{"Delta", "deltalake", deltaTables}
	iceberg = &tableFormat{"Iceberg", "pyiceberg", icebergTables}
)

// flag names the Python that has the format's package.
func (f *tableFormat) flag() string { return strings.ToLower(f.name) + "-python" }

// makeTables calls a function of the format's script.
func (f *tableFormat) makeTables(python, function string, arguments ...string) error {
	process := exec.Command(python, slices.Concat([]string{"-c", f.script, function}, arguments)...)
	if output, err := process.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot make %s tables with %s: %w\n%s", f.name, python, err, output)
	}
	return nil
}

// besideParquet runs TPC-H under each set of rules, from Parquet files and from tables that describe the same files.
func (f *tableFormat) besideParquet(data dataset, title string) suite {
	s := suite{name: "tpch-" + strings.ToLower(f.name), title: title, data: data, queries: "tpch", format: f}
	for _, rules := range []setup{autoRules, sparkRules} {
		plain := setup{name: rules.name + ", from Parquet", flags: rules.flags}
		s.setups = append(s.setups, plain, setup{name: rules.name, flags: rules.flags, described: true, baseline: plain.name})
	}
	return s
}
