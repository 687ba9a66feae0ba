package logfile

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"
)

const (
	// MaxEventBytes bounds the line of an event that is wanted. A longer one is left out, and reported as damage.
	MaxEventBytes = 64 << 20
	// headBytes of each line are held, to learn its event. A line that is no longer is checked whether it is wanted or not.
	headBytes = 64 << 10
	// maxDepth is how deep encoding/json lets values nest.
	maxDepth = 10000

	applicationEnd = "SparkListenerApplicationEnd"
	byteOrderMark  = "\xef\xbb\xbf"
)

var errLongEvent = fmt.Errorf("has an event above the limit of %d MiB", MaxEventBytes>>20)

// splitter cuts the text of a log into events.
type splitter struct {
	want  func(event string) bool
	visit func(event string, line []byte) error
	harm  harm
	// events counts the sound ones, and ended says that the application's end was among them.
	events int64
	ended  bool

	// lines counts the whole lines of this part.
	lines int64
	// afterGap says that the start of this line was lost, and that this is reported already.
	afterGap bool
	line     line
}

// line is the line being read.
type line struct {
	held []byte
	// The rest is known once the head is read.
	judged, wanted bool
	event          string
	// dropped says that held is not all of the line, and last is then its last byte but for spaces.
	dropped bool
	last    byte
}

func (s *splitter) text(p []byte) error {
	for {
		piece, rest, whole := bytes.Cut(p, []byte("\n"))
		if s.add(piece); !whole {
			return nil
		}
		if err := s.endLine(errDamaged); err != nil {
			return err
		}
		s.lines, p = s.lines+1, rest
	}
}

func (s *splitter) gap(cause error) error {
	s.afterGap, s.line.last = true, 0
	before := s.events
	err := s.endLine(cause)
	s.lines += s.events - before
	s.harm.after(cause, s.lines)
	s.afterGap = true
	return err
}

// endPart takes a last line that has no newline.
func (s *splitter) endPart() error {
	err := s.endLine(errCut)
	s.lines = 0
	return err
}

func (s *splitter) add(piece []byte) {
	l := &s.line
	if !l.judged {
		head := min(len(piece), headBytes-len(l.held))
		if l.held, piece = append(l.held, piece[:head]...), piece[head:]; len(piece) == 0 {
			return
		}
		s.judge()
	}
	size := len(l.held) + len(piece)
	if l.dropped = l.dropped || !l.wanted || size > MaxEventBytes; l.dropped {
		if piece = bytes.TrimSpace(piece); len(piece) > 0 {
			l.last = piece[len(piece)-1]
		}
		return
	}
	if size > cap(l.held) { // few and large steps leave little garbage
		l.held = append(make([]byte, 0, min(max(8*cap(l.held), size), MaxEventBytes)), l.held...)
	}
	l.held = append(l.held, piece...)
}

func (s *splitter) judge() {
	l := &s.line
	l.judged, l.event = true, eventName(l.held)
	l.wanted = l.event != "" && s.want(l.event)
}

// endLine reports a line that is no event with the cause that it is given.
func (s *splitter) endLine(cause error) error {
	if !s.line.judged {
		s.judge()
	}
	l, reported := s.line, s.afterGap
	s.line, s.afterGap = line{held: l.held[:0]}, false
	text := trimmed(l.held)
	switch {
	case len(text) == 0 && !l.dropped:
	case l.event == "" || l.dropped && l.last != '}' || !l.dropped && !isJSON(text):
		if !reported {
			s.harm.at(cause, s.lines+1)
		}
	case l.dropped && l.wanted:
		s.harm.at(errLongEvent, s.lines+1)
	default:
		s.events++
		if s.ended = s.ended || l.event == applicationEnd; l.wanted {
			return s.visit(l.event, text)
		}
	}
	return nil
}

func trimmed(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte(byteOrderMark)))
}

// eventName needs only the start of a line. It returns "" for one that is no event.
func eventName(line []byte) string {
	if line = trimmed(line); !bytes.HasPrefix(line, []byte("{")) {
		return ""
	}
	return gjson.GetBytes(line, "Event").Str
}

// isJSON uses gjson, which is several times faster, unless the line could nest deeply enough to exhaust its stack.
func isJSON(line []byte) bool {
	if len(line) > maxDepth && bytes.Count(line, []byte("{"))+bytes.Count(line, []byte("[")) > maxDepth {
		return json.Valid(line)
	}
	return gjson.ValidBytes(line)
}
