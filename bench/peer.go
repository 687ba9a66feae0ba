package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// peer is another engine in a process of its own, so that its memory can be measured.
// It reads a request and writes a reply, each a line of JSON, until its input ends.
type peer struct {
	name     string
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

type request struct {
	SQL string `json:"sql"`
	// Fetch asks for the rows. Without it the query still runs to its end.
	Fetch bool `json:"fetch"`
}

type reply struct {
	Seconds float64    `json:"seconds"`
	Rows    [][]string `json:"rows"`
	Error   string     `json:"error"`
}

func startPeer(name string, process *exec.Cmd) (*peer, error) {
	requests, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	process.Stderr = os.Stderr
	if err := process.Start(); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", name, err)
	}
	return &peer{name: name, process: process, requests: requests, replies: json.NewDecoder(replies)}, nil
}

func (p *peer) run(sql string, fetch bool) (r reply, err error) {
	if err = json.NewEncoder(p.requests).Encode(request{sql, fetch}); err == nil {
		err = p.replies.Decode(&r)
	}
	if err == nil && r.Error != "" {
		err = errors.New(r.Error)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", p.name, err)
	}
	return r, nil
}

func (p *peer) runAll(statements ...string) error {
	for _, sql := range statements {
		if _, err := p.run(sql, false); err != nil {
			return err
		}
	}
	return nil
}

// version asks the peer for its version, and returns the number alone.
func (p *peer) version(sql string) (string, error) {
	r, err := p.run(sql, true)
	if err != nil {
		return "", err
	}
	number, _, _ := strings.Cut(strings.TrimPrefix(r.Rows[0][0], "v"), " ")
	return number, nil
}

// stop ends the process and returns the most memory that it held.
func (p *peer) stop() (peakBytes int64, err error) {
	if err := errors.Join(p.requests.Close(), p.process.Wait()); err != nil {
		return 0, fmt.Errorf("%s: %w", p.name, err)
	}
	return peakMemory(p.process.ProcessState), nil
}
