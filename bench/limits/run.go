//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	timeout        = time.Minute
	interruptAfter = 500 * time.Millisecond
)

// job is a script whose cost should grow with one number, n.
type job struct {
	name string
	size int
	// sql is the script, in which {n} stands for n. script makes one that sql cannot spell.
	sql    string
	script func(n int) string
	flags  []string
	// prepare runs first, unmeasured and in the same folder. input is the text of the file input.json there.
	prepare string
	input   func(n int) string

	// want, unless it is nil, gives the one number that the script prints.
	want func(n int) int
	// refusal is a part of the error with which the job may be refused.
	refusal string
	// interrupted says that the job is sent SIGINT.
	interrupted bool
}

// result is what one run cost.
type result struct {
	peak    int64
	cpu     time.Duration
	exit    time.Duration // after SIGINT
	refused bool
}

func (j job) run(tenon string, n int) (r result, err error) {
	dir, err := os.MkdirTemp("", "tenon-limits")
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	query := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, tenon, append([]string{"query", "--memory", fmt.Sprint(limitMiB, "MiB"), "--temp-dir", dir}, args...)...)
		cmd.Dir = dir
		return cmd
	}
	if err := j.writeFiles(dir, n); err != nil {
		return r, err
	}
	if j.prepare != "" {
		if printed, err := query("-o", "stored.parquet", sized(j.prepare, n)).CombinedOutput(); err != nil {
			return r, fmt.Errorf("preparing: %w: %s", err, excerpt(string(printed)))
		}
	}
	flags := j.flags
	if j.want != nil {
		flags = append([]string{"--format", "spark-sql"}, flags...)
	}
	return j.measure(query(append([]string{"-f", "job.sql"}, flags...)...), n)
}

func sized(sql string, n int) string { return strings.ReplaceAll(sql, "{n}", fmt.Sprint(n)) }

func (j job) writeFiles(dir string, n int) error {
	sql := sized(j.sql, n)
	if j.script != nil {
		sql = j.script(n)
	}
	err := os.WriteFile(filepath.Join(dir, "job.sql"), []byte(sql), 0o600)
	if err == nil && j.input != nil {
		err = os.WriteFile(filepath.Join(dir, "input.json"), []byte(j.input(n)), 0o600)
	}
	return err
}

func (j job) measure(cmd *exec.Cmd, n int) (r result, err error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		return r, err
	}
	if j.interrupted {
		time.Sleep(interruptAfter)
		// It fails only if the process has ended, which its status shows.
		_ = cmd.Process.Signal(os.Interrupt)
	}
	sent := time.Now()
	err = cmd.Wait()
	state := cmd.ProcessState
	r = result{peak: peakMemory(state), cpu: state.UserTime() + state.SystemTime(), exit: time.Since(sent)}
	switch printed := strings.TrimSpace(stdout.String()); {
	case j.interrupted && state.ExitCode() == 128+int(syscall.SIGINT):
	case j.refusal != "" && state.ExitCode() == 1 && strings.Contains(stderr.String(), j.refusal):
		r.refused = true
	case err != nil:
		return r, fmt.Errorf("%w: %s", err, excerpt(stderr.String()))
	case j.interrupted:
		return r, errors.New("it ended before the signal")
	case j.want != nil && printed != fmt.Sprint(j.want(n)):
		return r, fmt.Errorf("it printed %q, not %d", excerpt(printed), j.want(n))
	}
	return r, nil
}

func excerpt(text string) string {
	return fmt.Sprintf("%.200s", strings.Join(strings.Fields(text), " "))
}

func peakMemory(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
