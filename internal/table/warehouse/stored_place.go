package warehouse

import (
	"errors"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"strings"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// storedPlace is a location. One in the warehouse is relative, so that it goes with a copy.
type storedPlace struct {
	Inside  string `json:"inside,omitempty"`
	Outside string `json:"outside,omitempty"`
	// Check shows that Outside is as a statement left it, where DROP would delete it.
	Check string `json:"check,omitempty"`
}

// places stores the locations of one entry.
type places struct {
	site *storage.Site
	// owner is the ID of a managed table, and otherwise empty.
	owner string
}

func (p places) check(location string) string {
	if p.owner == "" {
		return ""
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(p.owner+location)))
}

func (p places) store(location string) storedPlace {
	if location == "" {
		return storedPlace{}
	}
	location = storage.Absolute(location)
	if below, ok := p.site.Inside(location); ok {
		return storedPlace{Inside: below}
	}
	return storedPlace{Outside: location, Check: p.check(location)}
}

func (p places) load(stored storedPlace) (string, error) {
	first, _, _ := strings.Cut(stored.Inside, "/")
	switch {
	case (stored.Inside == "") == (stored.Outside == ""):
		return "", errors.New("a location must be either inside or outside")
	case p.owner != "" && (first == "." || strings.EqualFold(first, storage.MetadataFolder)):
		return "", errors.New("a managed table cannot have the warehouse's own folder")
	case stored.Inside != "":
		return p.site.At(stored.Inside)
	case !storage.IsRemote(stored.Outside) && !filepath.IsAbs(stored.Outside):
		return "", fmt.Errorf("the location %q is not absolute", stored.Outside)
	case p.owner != "" && stored.Check != p.check(stored.Outside):
		return "", fmt.Errorf("the managed table's location %q is outside the warehouse, and no statement put it there", stored.Outside)
	}
	return stored.Outside, nil
}
