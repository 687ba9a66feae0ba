package logfile

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
)

// downloadPrefix starts the name of what the history server downloads.
const downloadPrefix = "eventLogs-"

var errBadZip = errors.New("it is no zip archive, or one that is cut short or damaged")

// zipEntry says where an entry's bytes are, so that they are read in large ranges like any file's.
type zipEntry struct {
	name         string
	offset, size int64
	deflated     bool
	checksum     uint32
}

// entries returns the files in a zip, ordered by name as those of a folder are.
func (p part) entries(ctx context.Context) ([]part, error) {
	file, err := p.open(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.handle.Close() }()
	entries, err := entriesOf(file)
	if file.failure != nil {
		return nil, file.failure
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", p.path(), errBadZip)
	}
	parts := make([]part, len(entries))
	for i := range entries {
		parts[i] = part{store: p.store, file: p.file, entry: &entries[i]}
	}
	return parts, nil
}

func entriesOf(file *opened) ([]zipEntry, error) {
	archive, err := zip.NewReader(file, file.size)
	if err != nil {
		return nil, err
	}
	var entries []zipEntry
	for _, f := range archive.File {
		if strings.HasSuffix(f.Name, "/") || strings.HasPrefix(baseOf(f.Name), ".") {
			continue
		}
		offset, err := f.DataOffset()
		if err != nil {
			return nil, err
		}
		size := int64(min(f.CompressedSize64, uint64(file.size)))
		entries = append(entries, zipEntry{name: f.Name, offset: offset, size: size, deflated: f.Method == zip.Deflate, checksum: f.CRC32})
	}
	slices.SortFunc(entries, func(a, b zipEntry) int { return strings.Compare(a.name, b.name) })
	return entries, nil
}

func decodeDeflated(ctx context.Context, in *source, entry *zipEntry, out sink) error {
	sum := crc32.NewIEEE()
	unpacked := &checked{reader: io.TeeReader(flate.NewReader(in.reader), sum), intact: func() bool { return sum.Sum32() == entry.checksum }}
	return decodeUnpacked(ctx, unpacked, baseOf(entry.name), out)
}

// checked fails at the end of a stream that is not intact.
type checked struct {
	reader io.Reader
	intact func() bool
}

func (c *checked) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	if errors.Is(err, io.EOF) && !c.intact() {
		err = zip.ErrChecksum
	}
	return n, err
}
