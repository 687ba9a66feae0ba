// Package terminal prints messages and progress, in colour and with a bar only where a person is watching.
package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tenon-sql/tenon/internal/table/sink"
)

// Is reports whether a reader or a writer is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Width returns the number of columns of the terminal that w is, or 0 if it is none.
func Width(w io.Writer) int {
	const usual = 80
	if !Is(w) {
		return 0
	}
	if columns, _, err := term.GetSize(int(w.(*os.File).Fd())); err == nil && columns > 0 {
		return columns
	}
	return usual
}

// Console is standard error. Its methods may be called from several goroutines.
type Console struct {
	w                   io.Writer
	interactive, colour bool

	mutex sync.Mutex
	// showAt is when the running statement counts as long. It is zero while no bar may be drawn.
	showAt time.Time
	bar    *progressbar.ProgressBar
}

// NewConsole returns a console that writes to w.
func NewConsole(w io.Writer) *Console {
	interactive := Is(w) && os.Getenv("TERM") != "dumb"
	return &Console{w: w, interactive: interactive, colour: interactive && os.Getenv("NO_COLOR") == ""}
}

// The ANSI codes of the labels' colours.
const (
	red    = 31
	yellow = 33
	cyan   = 36
)

// Error prints a failure.
func (c *Console) Error(err error) { c.print(c.label("error", red) + sink.Harmless(err.Error())) }

// Warn prints something that the user should change.
func (c *Console) Warn(message string) { c.print(c.label("warning", yellow) + sink.Harmless(message)) }

// Note prints something that the user should know.
func (c *Console) Note(message string) { c.print(c.label("note", cyan) + sink.Harmless(message)) }

// Say prints a line with no label.
func (c *Console) Say(message string) { c.print(sink.Harmless(message)) }

func (c *Console) label(name string, colour int) string {
	if c.colour {
		return fmt.Sprintf("\x1b[1;%dm%s:\x1b[0m ", colour, name)
	}
	return name + ": "
}

func (c *Console) print(line string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.eraseBar()
	_, _ = fmt.Fprintln(c.w, line) // a failure of standard error cannot be reported
}

const (
	longQuery = time.Second
	barSteps  = 1000
)

// StartProgress lets Progress draw a bar once the work has become long.
func (c *Console) StartProgress() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.showAt = time.Now().Add(longQuery)
}

// StopProgress erases the bar and keeps it away.
func (c *Console) StopProgress() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.showAt = time.Time{}
	c.eraseBar()
}

// Progress shows how far the reading of a table has got, from 0 to 1.
func (c *Console) Progress(table string, done float64) {
	if !c.interactive {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.showAt.IsZero() || time.Now().Before(c.showAt) {
		return
	}
	if c.bar == nil {
		c.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(c.w), progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false))
	}
	c.bar.Describe(fmt.Sprintf("reading %.30s", sink.Harmless(table)))
	// A full bar would be finished for good, and another table may follow.
	_ = c.bar.Set(min(barSteps-1, int(done*barSteps)))
}

func (c *Console) eraseBar() {
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}

// Beside returns a writer that stops the progress bar before it writes to a terminal, where the two would mix.
func (c *Console) Beside(w io.Writer) io.Writer {
	if !Is(w) {
		return w
	}
	return besideBar{c, w}
}

type besideBar struct {
	console *Console
	w       io.Writer
}

func (b besideBar) Write(p []byte) (int, error) {
	b.console.StopProgress()
	return b.w.Write(p)
}
