package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/peterh/liner"

	"github.com/tenon-sql/tenon/internal/syntax"
)

func (s *Shell) loadHistory() {
	if s.HistoryFile == "" {
		return
	}
	text, err := os.ReadFile(s.HistoryFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.dropHistory(err)
	}
	entries := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for _, entry := range entries[max(0, len(entries)-liner.HistoryLimit):] {
		s.editor.AppendHistory(entry)
	}
}

// remember appends to the file at once, so that neither a crash nor a second shell loses an entry.
func (s *Shell) remember(lines []string) {
	entries := historyEntries(lines)
	for _, entry := range entries {
		s.editor.AppendHistory(entry)
	}
	if s.HistoryFile == "" || len(entries) == 0 {
		return
	}
	file, err := os.OpenFile(s.HistoryFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = file.WriteString(strings.Join(entries, "\n") + "\n")
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		s.dropHistory(err)
	}
}

func (s *Shell) dropHistory(cause error) {
	s.Console.Warn(fmt.Sprintf("history will not be kept: %v", cause))
	s.HistoryFile = ""
}

// historyEntries joins a statement's lines so that it is recalled and edited whole.
// A line break stays where it matters: after a comment and inside quotes.
func historyEntries(lines []string) []string {
	var entries []string
	joinable := false
	for i, line := range lines {
		if joinable {
			entries[len(entries)-1] += " " + strings.TrimLeft(line, " \t")
		} else if strings.TrimSpace(line) != "" || i > 0 {
			entries = append(entries, line)
		}
		joinable = len(entries) > 0 && syntax.IsComplete(strings.Join(lines[:i+1], "\n")+";") && !strings.Contains(line, "--")
	}
	return entries
}
