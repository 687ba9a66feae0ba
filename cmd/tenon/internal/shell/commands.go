package shell

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Verb says what a command does.
type Verb uint8

// The verbs. All but Run and Advise take one line, and need no semicolon.
const (
	Run Verb = iota
	Advise
	AdviseFile
	Source
	MaxRows
	Help
	Quit
)

// Command is one of the shell's own, or a run of SQL between them.
type Command struct {
	Verb Verb
	// Text is a path, a number or SQL. SQL is padded to keep its lines and columns in the script.
	Text string
}

// ownWords start the shell's own commands. No statement starts with one.
var ownWords = []string{"advise", "source", "maxrows", "help", "quit", "exit"}

const (
	quotedPath = `'[^'\n]*'|"[^"\n]*"`
	lineEnd    = `(?:[ \t]+--[^;\n]*)?[ \t\r]*(?:;|\n|$)`
)

// lineCommands have their argument in a group. After advise, a file is told from a statement by its quotes, dot or slash, or by -f.
var lineCommands = []struct {
	verb    Verb
	pattern func() *regexp.Regexp
}{
	{AdviseFile, lazyregexp.New(`^(?i)advise[ \t]+(?:-f|source)[ \t]+(` + quotedPath + `|[^;\n]*?)` + lineEnd)},
	{AdviseFile, lazyregexp.New(`^(?i)advise[ \t]+(` + quotedPath + `|[^\s;(*]*[./\\][^\s;*]*|\.)` + lineEnd)},
	{Source, lazyregexp.New(`^(?i)source(?:[ \t]+(` + quotedPath + `|[^;\n]*?))?` + lineEnd)},
	{MaxRows, lazyregexp.New(`^(?i)maxrows(?:[ \t]+([^;\n]*?))?` + lineEnd)},
	{Help, lazyregexp.New(`^(?i)help()` + lineEnd)},
	{Quit, lazyregexp.New(`^(?i)(?:quit|exit)()` + lineEnd)},
}

var adviseWord = lazyregexp.New(`^(?i)advise\b`)

// lineCommand returns the command that text starts with, and its length, which is 0 if there is none.
func lineCommand(text string) (Command, int) {
	for _, c := range lineCommands {
		if match := c.pattern().FindStringSubmatch(text); match != nil {
			argument := match[1]
			if last := len(argument) - 1; last > 0 && strings.ContainsAny(argument[:1], `'"`) && argument[0] == argument[last] {
				argument = argument[1:last]
			}
			return Command{c.verb, argument}, len(match[0])
		}
	}
	return Command{}, 0
}

// Parse cuts a script into commands, and reports whether it leaves no statement open. A script of SQL alone is one command, as it is.
func Parse(script string) (commands []Command, complete bool) {
	sql := func(verb Verb, from, to int) {
		before := script[:from]
		column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
		commands = append(commands, Command{verb, strings.Repeat("\n", strings.Count(before, "\n")) + strings.Repeat(" ", column) + script[from:to]})
	}
	// done is the end of the last command, and base where the splitter last started, as it cannot read a path.
	done, base, pending := 0, 0, false
	for sources := syntax.Split(script); len(sources) > 0; {
		start, end := base+sources[0].Offset, base+sources[0].Offset+len(sources[0].Text)
		sources = sources[1:]
		command, length := lineCommand(script[start:])
		if length == 0 && !adviseWord().MatchString(script[start:]) {
			pending = true
			continue
		}
		if pending {
			sql(Run, done, start)
		}
		if pending = false; length == 0 {
			if done = end + len(trailingComment().FindString(script[end:])); len(sources) > 0 {
				done = min(done, base+sources[0].Offset)
			}
			sql(Advise, start+len("advise"), done)
			continue
		}
		if commands, done = append(commands, command), start+length; done != end+1 || script[end] != ';' {
			base, sources = done, syntax.Split(script[done:])
		}
	}
	if pending {
		sql(Run, done, len(script))
	}
	return commands, syntax.IsComplete(script[base:])
}

// trailingComment may tell advise to ignore a finding.
var trailingComment = lazyregexp.New(`^[ \t]*;?[ \t]*(?:--[^\n]*)?`)
