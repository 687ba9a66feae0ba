package logfile

import (
	"errors"
	"fmt"
	"strings"
)

// shownPlaces is how many damaged places are named.
const shownPlaces = 3

// harm gathers what is wrong with a log.
type harm struct {
	// subject is what the part being read is called.
	subject string
	shown   []string
	more    int64
	// cut says that the part being read is known to be cut short.
	cut bool
}

func (h *harm) add(text string) {
	if len(h.shown) < shownPlaces {
		h.shown = append(h.shown, text)
	} else {
		h.more++
	}
}

func (h *harm) note(cause error, place string, line int64) {
	if h.cut = errors.Is(cause, errCut); len(h.shown) == shownPlaces {
		h.more++
	} else if line == 0 {
		h.add(fmt.Sprintf("%s %v at its start", h.subject, cause))
	} else {
		h.add(fmt.Sprintf("%s %v %s line %d", h.subject, cause, place, line))
	}
}

func (h *harm) at(cause error, line int64)    { h.note(cause, "at", line) }
func (h *harm) after(cause error, line int64) { h.note(cause, "after", line) }

// missing notes the events_N files that are not there.
func (h *harm) missing(first, last int64) {
	switch {
	case first == last:
		h.add(fmt.Sprintf("the file events_%d is missing", first))
	case first < last:
		h.add(fmt.Sprintf("the files events_%d to events_%d are missing", first, last))
	}
}

func (h *harm) err() error {
	text := strings.Join(h.shown, "; ")
	switch {
	case text == "":
		return nil
	case h.more > 0:
		text += fmt.Sprintf("; and %d more", h.more)
	}
	return errors.New(text)
}
