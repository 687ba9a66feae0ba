// Biglog writes a large event log from a small one, and prints the line that tenon advise must end with on it.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
)

const (
	sample      = "../internal/report/eventlog/testdata/troubled-4.1.zstd"
	sampleJoins = 3
	// stride is above any ID in the sample.
	stride = 10_000
	// branches is how many copies of a plan make a huge one.
	branches = 1000
)

func main() {
	path := flag.String("o", "big.log", "the file to write")
	size := flag.Int("bytes", 1e9, "its size, at the least")
	shapes := flag.String("shapes", "executions,tasks,plans", "what makes it large, in equal parts")
	flag.Parse()
	if err := write(*path, *size, strings.Split(*shapes, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "biglog:", err)
		os.Exit(1)
	}
}

// event is a line that is cut at each number that differs between its copies.
type event struct {
	line  []byte
	slots []slot
}

type slot struct {
	start, end, value int
	ofTask            bool
}

var numbers = regexp.MustCompile(`(?:"(Task ID|Partition ID)":|"(?:executionId|Stage ID|accumulatorId|ID)":|"spark.sql.execution.id":"|[\[,]\[)(\d+)`)

func newEvent(line []byte) event {
	e := event{line: line}
	for _, m := range numbers.FindAllSubmatchIndex(line, -1) {
		value, _ := strconv.Atoi(string(line[m[4]:m[5]]))
		e.slots = append(e.slots, slot{m[4], m[5], value, m[2] >= 0})
	}
	return e
}

func (e event) is(name string) bool {
	return bytes.Contains(e.line[:min(len(e.line), 100)], []byte(name+`"`))
}

type writer struct {
	*bufio.Writer
	written int
	// runs counts the copies of the sample, each of which has its own IDs.
	runs   int
	events []event
}

func (w *writer) text(text []byte) {
	n, _ := w.Write(text) // Flush has the error
	w.written += n
}

func (w *writer) copyOf(e event, run, task int) {
	const partitions = 8
	from := 0
	for _, s := range e.slots {
		shift := run * stride
		if s.ofTask {
			shift = task * partitions
		}
		w.text(e.line[from:s.start])
		w.text(strconv.AppendInt(w.AvailableBuffer(), int64(s.value+shift), 10))
		from = s.end
	}
	w.text(e.line[from:])
}

// run writes the sample's executions, with each task so many times.
func (w *writer) run(tasks int) {
	for _, e := range w.events {
		w.copyOf(e, w.runs, 0)
		for task := 1; task < tasks && e.is("TaskEnd"); task++ {
			w.copyOf(e, w.runs, task)
		}
	}
	w.runs++
}

// plans writes an execution that only plans, a huge union again and again.
func (w *writer) plans(until int) error {
	var start struct{ SparkPlanInfo json.RawMessage }
	for _, e := range w.events {
		if e.is("AdaptiveExecutionUpdate") {
			if err := json.Unmarshal(e.line, &start); err != nil {
				return err
			}
		}
	}
	const prefix, id = `{"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQL`, `","executionId":9999`
	plan, copies := newEvent(start.SparkPlanInfo), 1<<20
	for name := "ExecutionStart"; w.written < until; name = "AdaptiveExecutionUpdate" {
		w.text([]byte(prefix + name + id + `,"sparkPlanInfo":{"nodeName":"Union","children":[`))
		for i := range branches {
			if copies++; i > 0 {
				w.text([]byte(","))
			}
			w.copyOf(plan, copies, 0)
		}
		w.text([]byte("]}}\n"))
	}
	w.text([]byte(prefix + "ExecutionEnd" + id + "}\n"))
	return nil
}

func (w *writer) grow(shape string, by int) error {
	until := w.written + by
	switch shape {
	case "executions":
		for w.written < until {
			w.run(1)
		}
	case "tasks":
		each := 0
		for _, e := range w.events {
			if e.is("TaskEnd") {
				each += len(e.line)
			}
		}
		w.run(by/each + 1)
	case "plans":
		return w.plans(until)
	default:
		return fmt.Errorf("no shape is called %q", shape)
	}
	return nil
}

func write(path string, size int, shapes []string) error {
	packed, err := os.ReadFile(sample)
	if err != nil {
		return err
	}
	text, err := zstd.DecodeTo(nil, packed)
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := &writer{Writer: bufio.NewWriterSize(file, 1<<20)}
	var end []byte
	for line := range bytes.Lines(text) {
		switch e := newEvent(line); {
		case e.is("ApplicationEnd"):
			end = line
		case e.is("Start") && !e.is("ExecutionStart") && !e.is("TaskStart"), e.is("EnvironmentUpdate"):
			w.text(line)
		default:
			w.events = append(w.events, e)
		}
	}
	for _, shape := range shapes {
		err = errors.Join(err, w.grow(shape, size/len(shapes)+1))
	}
	w.text(end)
	fmt.Printf("checked %d of %[1]d joins in 1 log\n", w.runs*sampleJoins)
	return errors.Join(err, w.Flush(), file.Close())
}
