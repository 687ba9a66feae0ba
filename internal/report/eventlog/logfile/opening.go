package logfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// tarMagicAt is where a tar archive says what it is. The logs in one would otherwise be read as a single damaged log.
const tarMagicAt = 257

var errEnough = errors.New("enough of the file was read")

// opening keeps the start of a file's text.
type opening struct {
	start  []byte
	damage error
}

func (o *opening) text(p []byte) error {
	if o.start = append(o.start, p[:min(len(p), sniffBytes-len(o.start))]...); len(o.start) == sniffBytes {
		return errEnough
	}
	return nil
}

func (o *opening) gap(cause error) error {
	if o.damage == nil {
		o.damage = cause
	}
	return o.text([]byte("\n"))
}

// whyNoLog returns nil if one of Spark's events is in the text.
func (o *opening) whyNoLog() error {
	if len(o.start) > tarMagicAt && bytes.HasPrefix(o.start[tarMagicAt:], []byte("ustar")) {
		return errors.New("it is a tar archive; unpack it first")
	}
	for line := range bytes.Lines(o.start) {
		if name := eventName(line); strings.HasPrefix(name, "SparkListener") || strings.HasPrefix(name, "org.apache.spark.") {
			return nil
		}
	}
	switch {
	case o.damage != nil:
		return fmt.Errorf("it %w before any event", o.damage)
	case len(o.start) == 0:
		return errors.New("it is empty")
	}
	return errors.New(`a log has lines such as {"Event":"SparkListenerLogStart",...}, plain or in zstd, lz4, snappy, lzf or gzip`)
}
