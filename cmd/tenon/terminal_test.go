//go:build unix

package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

const (
	endless = "SELECT sum(id % 2) FROM range(1000000000000000)"
	// patience only turns a hang into a failure.
	patience = time.Minute
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command returns the program, which testscript has put on the path.
func command(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	// A child inherits a signal that is ignored here, as under nohup, but not one that is caught.
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	cmd := exec.CommandContext(ctx, "tenon", args...)
	cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=", "SPARK_REMOTE=", "TENON_HISTORY=")
	return cmd
}

func expectStatus(t *testing.T, cmd *exec.Cmd, want int) {
	t.Helper()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != want {
		t.Errorf("ended with %v, want status %d", err, want)
	}
}

// screen is a program on a pseudo-terminal.
type screen struct {
	t        *testing.T
	cmd      *exec.Cmd
	terminal *os.File
	unread   string
}

func onTerminal(t *testing.T, cmd *exec.Cmd) *screen {
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
	must(t, err)
	t.Cleanup(func() { _ = terminal.Close() })
	return &screen{t: t, cmd: cmd, terminal: terminal}
}

func (s *screen) press(keys string) {
	_, err := s.terminal.WriteString(keys)
	must(s.t, err)
}

// await reads up to the end of each text in turn, and returns all that it read.
func (s *screen) await(texts ...string) (read string) {
	s.t.Helper()
	buffer := make([]byte, 4096)
	for _, text := range texts {
		for !strings.Contains(s.unread, text) {
			n, err := s.terminal.Read(buffer)
			if s.unread += string(buffer[:n]); err != nil {
				s.t.Fatalf("no %q in %q: %v", text, s.unread, err)
			}
		}
		before, after, _ := strings.Cut(s.unread, text)
		read, s.unread = read+before+text, after
	}
	return read
}

const (
	controlC = "\x03"
	controlD = "\x04"
	arrowUp  = "\x1b[A"
)

func TestShell(t *testing.T) {
	history := filepath.Join(t.TempDir(), "history")
	start := func() *screen {
		cmd := command(t, "shell", "--data", "../../examples/shop")
		cmd.Env = append(cmd.Env, "TENON_HISTORY="+history)
		s := onTerminal(t, cmd)
		s.await("tenon> ")
		return s
	}
	s := start()

	s.press("sele\t coun")
	s.press("tr\t FROM custom\ts WHERE name = 'Fir Frames';\r")
	s.await("SE", "Time: ", "tenon> ")

	s.press("SELECT nothing;\r")
	s.await("error", "^", "tenon> ")

	s.press("SELECT 'dropped\r")
	s.await("     > ")
	s.press("too") // its echo shows that the editor has the keyboard, which it takes after printing the prompt
	s.await("too")
	s.press(controlC)
	s.await("tenon> ")

	s.press("SELECT 'start' || 'ed'; " + endless + ";\r")
	s.await("started")
	s.press(controlC)
	s.await("interrupted", "tenon> ")

	s.press("SELECT 6 *\r")
	s.await("     > ")
	s.press("  700;\r")
	s.await("4200", "Time: ", "tenon> ")
	s.press(controlD)
	expectStatus(t, s.cmd, 0)

	s = start()
	s.press(arrowUp + "\r")
	s.await("SELECT 6 * 700;", "4200", "tenon> ")
	s.press("quit\r")
	expectStatus(t, s.cmd, 0)
	if info, err := os.Stat(history); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history is not private: %v, %v", info, err)
	}
}

func TestShellCommands(t *testing.T) {
	s := onTerminal(t, command(t, "shell", "--format", "csv"))
	s.await("tenon> ")
	s.press("SELECT id + 7000 FROM range(1000000000000000);\r")
	if shown := s.await("7099", "after the first 100", "maxrows", "tenon> "); strings.Contains(shown, "7100") {
		t.Errorf("the cap let more rows through: %q", shown)
	}
	s.press("maxr\t 0\r")
	s.await("maxrows 0", "\n", "tenon> ")
	s.press("SELECT id + 7000 FROM range(150);\r")
	s.await("7149", "Time: ", "tenon> ")
	s.press("advise SELECT /*+ BROADCAST(nobody) */ *\r")
	s.await("     > ")
	s.press("FROM range(3) JOIN range(4) USING (id);\r")
	s.await("hint-ignored", "checked 1 of 1 join", "tenon> ")
	s.press("source nothing.sql\r")
	s.await("no such file", "tenon> ")
	s.press("quit\r")
	expectStatus(t, s.cmd, 0)
}

func TestShellOutlivesInterruptsBetweenQueries(t *testing.T) {
	s := onTerminal(t, command(t, "shell"))
	s.await("tenon> ")
	for range 3 {
		must(t, s.cmd.Process.Signal(os.Interrupt))
		s.press("help\r")
		s.await("Ctrl-D", "tenon> ")
	}
	s.press("quit\r")
	expectStatus(t, s.cmd, 0)
}

func TestProgressBar(t *testing.T) {
	s := onTerminal(t, command(t, "query", endless))
	s.await("reading ", "%")
	s.press(controlC)
	s.await("interrupted")
	expectStatus(t, s.cmd, 130)
}

func TestTerminalOutput(t *testing.T) {
	for noColour, wantEscapes := range map[string]bool{"": true, "1": false} {
		cmd := command(t, "query", "--format", "csv", `SELECT chr(27) || '[2J' AS x; SELECT nothing`)
		cmd.Env = append(cmd.Env, "NO_COLOR="+noColour)
		shown := onTerminal(t, cmd).await("[2J", "error", "^")
		if strings.Contains(shown, "\x1b[2J") || strings.Contains(shown, "\x1b") != wantEscapes {
			t.Errorf("with NO_COLOR=%s: %q", noColour, shown)
		}
		expectStatus(t, cmd, statusFailed)
	}
}

func TestSignalsLeaveNothingBehind(t *testing.T) {
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		folder := t.TempDir()
		output := filepath.Join(folder, "out.csv")
		must(t, os.WriteFile(output, []byte("before"), 0o600))
		cmd := command(t, "query", "--temp-dir", folder, "--memory", "64MiB", "-o", output, "SELECT id FROM range(1000000000000000) ORDER BY id % 9")
		must(t, cmd.Start())
		for entries, start := []os.DirEntry{}, time.Now(); len(entries) < 2; time.Sleep(10 * time.Millisecond) {
			if entries, _ = os.ReadDir(folder); time.Since(start) > patience {
				t.Fatal("the command has not begun its output")
			}
		}
		must(t, cmd.Process.Signal(signal))
		expectStatus(t, cmd, want)
		entries, _ := os.ReadDir(folder)
		if kept, _ := os.ReadFile(output); len(entries) != 1 || string(kept) != "before" {
			t.Errorf("after %v: the folder holds %v and the output %.20q", signal, entries, kept)
		}
	}
}

func TestClosedPipeIsQuiet(t *testing.T) {
	var messages bytes.Buffer
	cmd := command(t, "query", "--format", "csv", "SELECT id FROM range(1000000000000000)")
	cmd.Stderr = &messages
	pipe, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	_, err = io.CopyN(io.Discard, bufio.NewReader(pipe), 10)
	must(t, err)
	must(t, pipe.Close())
	expectStatus(t, cmd, 141)
	if messages.Len() > 0 {
		t.Errorf("printed %q", messages.String())
	}
}

func TestSignalStopsAWriteThatNobodyReads(t *testing.T) {
	var messages bytes.Buffer
	cmd := command(t, "query", "--format", "csv", "SELECT repeat('x', 1000000) FROM range(100)")
	cmd.Stderr = &messages
	pipe, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	_, err = io.CopyN(io.Discard, pipe, 100)
	must(t, err)
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	expectStatus(t, cmd, 143)
	// A process that has to be ended for being stuck says nothing.
	if !strings.Contains(messages.String(), "terminated") {
		t.Errorf("printed %q", messages.String())
	}
}
