//go:build unix

// Limits checks that a built tenon keeps to --memory, and that its cost grows no faster than the job.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"
)

const (
	limitMiB = 256
	mostPeak = limitMiB << 20 / 4 * 5
	// mostRatio bounds a job's processor time over that of a tenth of it.
	mostRatio = 15
	// mostRefusal is the processor time within which a job counts as refused at once.
	mostRefusal = 2 * time.Second
	mostExit    = 500 * time.Millisecond
)

func main() {
	tenon := flag.String("tenon", "tenon", "the program to measure")
	only := flag.String("run", "", "run only the jobs whose name matches this regular expression")
	memoryOnly := flag.Bool("memory-only", false, "judge answers, memory and refusals, but no time; skip the runs at a tenth of the size")
	flag.Parse()
	if err := report(*tenon, *only, !*memoryOnly); err != nil {
		fmt.Fprintln(os.Stderr, "limits:", err)
		os.Exit(1)
	}
}

func report(tenon, only string, timed bool) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if tenon, err = exec.LookPath(tenon); err != nil {
		return err
	}
	if tenon, err = filepath.Abs(tenon); err != nil {
		return err
	}
	const line = "%-28s %10v %9s %8s  %s\n"
	fmt.Printf(line, "job", "size", "peak", "CPU", "outcome")
	var ran, failed int
	for _, j := range jobs {
		if !wanted.MatchString(j.name) {
			continue
		}
		full, outcome, err := judge(tenon, j, timed)
		if ran++; err != nil {
			failed, outcome = failed+1, "FAILED: "+err.Error()
		}
		fmt.Printf(line, j.name, j.size, fmt.Sprintf("%d MiB", full.peak>>20), fmt.Sprintf("%.2f s", full.cpu.Seconds()), outcome)
	}
	switch {
	case ran == 0:
		return fmt.Errorf("no job matches %q", only)
	case failed > 0:
		return fmt.Errorf("%d of %d jobs failed", failed, ran)
	}
	return nil
}

// judge runs a job, and says how it went or why that is not good enough.
func judge(tenon string, j job, timed bool) (full result, outcome string, err error) {
	switch full, err = j.run(tenon, j.size); {
	case err != nil:
		return full, "", err
	case full.peak > mostPeak:
		return full, "", fmt.Errorf("the peak is over %d MiB", mostPeak>>20)
	case j.interrupted:
		outcome = fmt.Sprintf("exits %d ms after SIGINT", full.exit.Milliseconds())
		if timed && full.exit > mostExit {
			err = errors.New(outcome)
		}
		return full, outcome, err
	case full.refused && timed && full.cpu > mostRefusal:
		return full, "", errors.New("the refusal came late")
	case full.refused:
		return full, "refused", nil
	case !timed:
		return full, "answered", nil
	}
	tenth, err := j.run(tenon, j.size/10)
	if err != nil {
		return full, "", fmt.Errorf("at a tenth of the size: %w", err)
	}
	ratio := full.cpu.Seconds() / tenth.cpu.Seconds()
	if outcome = fmt.Sprintf("%.1f times a tenth", ratio); ratio > mostRatio {
		err = errors.New(outcome)
	}
	return full, outcome, err
}
