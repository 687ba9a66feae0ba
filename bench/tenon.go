package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// buildTenon builds the command of the repository at root, as a user's go build does.
func buildTenon(root, folder string) (string, error) {
	binary := filepath.Join(folder, "tenon")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	build := exec.Command("go", "build", "-o", binary, "./cmd/tenon")
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build Tenon in %s: %w\n%s", root, err, output)
	}
	return binary, nil
}

// tenon runs each query as a whole process.
type tenon struct {
	binary    string
	flags     []string
	peakBytes int64
}

func (t *tenon) run(sql string, fetch bool) (reply, error) {
	process := exec.Command(t.binary, slices.Concat([]string{"query", "-f", "-", "--format", "spark-sql"}, t.flags)...)
	var output, messages strings.Builder
	process.Stdin, process.Stdout, process.Stderr = strings.NewReader(sql), &output, &messages
	start := time.Now()
	if err := process.Run(); err != nil {
		return reply{}, fmt.Errorf("%s: %w\n%s", process, err, &messages)
	}
	r := reply{Seconds: time.Since(start).Seconds()}
	t.peakBytes = max(t.peakBytes, peakMemory(process.ProcessState))
	if fetch {
		for line := range strings.Lines(output.String()) {
			r.Rows = append(r.Rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
		}
	}
	return r, nil
}

func (t *tenon) stop() (peakBytes int64, err error) { return t.peakBytes, nil }
