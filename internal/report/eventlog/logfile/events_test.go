package logfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"go.uber.org/goleak"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// The samples come from Spark's own classes, by testdata/write_samples.py.
var suffixes = []string{"", ".zstd", ".lz4", ".snappy", ".lzf"}

func sample(t *testing.T, suffix string) []byte {
	content, err := os.ReadFile("testdata/log" + suffix)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func sampleLines(t *testing.T) []string {
	return strings.Split(strings.TrimSpace(string(sample(t, ""))), "\n")
}

// split decodes a file that is in memory.
func split(t *testing.T, suffix string, content []byte) (lines []string, s *splitter) {
	s = &splitter{want: func(string) bool { return true }, visit: func(_ string, line []byte) error {
		lines = append(lines, string(line))
		return nil
	}}
	in := newSource(bufio.NewReaderSize(bytes.NewReader(content), len(content)+1))
	if err := errors.Join(decodeFile(t.Context(), in, "log"+suffix, s), s.endPart()); err != nil {
		t.Fatal(err)
	}
	return lines, s
}

func read(t *testing.T, content string, want func(string) bool) (lines []string, damage error) {
	logs, err := Find(t.Context(), &storage.Store{}, tree{"log": content}.write(t))
	if err != nil {
		t.Fatal(err)
	}
	damage, err = logs[0].Events(t.Context(), want, func(_ string, line []byte) error {
		lines = append(lines, string(line[:min(len(line), 200)]))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines, damage
}

func stride() int {
	if testing.Short() {
		return 29
	}
	return 3
}

func TestEachCodec(t *testing.T) {
	want := sampleLines(t)
	for _, suffix := range suffixes {
		content := string(sample(t, suffix))
		for name, c := range map[string]struct {
			content string
			want    []string
		}{"alone": {content, want}, "in gzip": {gzipped(content), want}, "twice": {content + content, slices.Concat(want, want)}} {
			if got, damage := read(t, c.content, func(string) bool { return true }); damage != nil || !slices.Equal(got, c.want) {
				t.Errorf("log%s %s: %d events of %d, and %v", suffix, name, len(got), len(c.want), damage)
			}
		}
	}
}

func TestCutAnywhere(t *testing.T) {
	want := sampleLines(t)
	for _, suffix := range suffixes {
		content, before, mostAtOnce := sample(t, suffix), 0, stride()
		if suffix == ".zstd" {
			mostAtOnce = 8 // a block is decoded from its end
		}
		for size := 0; size <= len(content); size += stride() {
			got, s := split(t, suffix, content[:size])
			if !slices.Equal(got, want[:len(got)]) || len(got) < before || len(got) > before+mostAtOnce {
				t.Fatalf("log%s cut at %d gives %d events, after %d", suffix, size, len(got), before)
			}
			if damage := s.harm.err(); damage != nil && !strings.Contains(damage.Error(), "cut short") || s.ended != (len(got) == len(want)) {
				t.Fatalf("log%s cut at %d: %v", suffix, size, damage)
			}
			before = len(got)
		}
		if before < len(want)-mostAtOnce {
			t.Errorf("log%s ends with %d events", suffix, before)
		}
	}
}

func TestDamageCostsOnlyItsBlocks(t *testing.T) {
	const holeBytes, mostLost = 6, 26 // the hole may touch two blocks
	want := sampleLines(t)
	for _, suffix := range suffixes {
		whole := sample(t, suffix)
		for at := 0; at+holeBytes <= len(whole); at += stride() {
			content := bytes.Clone(whole)
			copy(content[at:], bytes.Repeat([]byte{byte(at % 2 * 0xff)}, holeBytes))
			got, s := split(t, suffix, content)
			kept := slices.DeleteFunc(slices.Clone(got), func(line string) bool { return !slices.Contains(want, line) })
			if len(kept) < len(want)-mostLost {
				t.Fatalf("log%s damaged at %d keeps %d events: %v", suffix, at, len(kept), s.harm.err())
			}
			// Only lz4 has checksums.
			if suffix == ".lz4" && (len(kept) < len(got) || len(got) < len(want) && s.harm.err() == nil) {
				t.Fatalf("log%s damaged at %d passes for sound", suffix, at)
			}
		}
	}
}

func TestSizesInTheFileAllocateNothing(t *testing.T) {
	for suffix, c := range map[string]struct{ content, want string }{
		".zstd":   {zstdMagic + "\x00\xa0\x09\x00\x00a", "zstd window above the limit of 32 MiB"},
		".lz4":    {lz4Magic + "\x2f\x00\x00\x00\x70\x00\x00\x00\x7f\x00\x00\x00\x00", "block above the limit of 4 MiB"},
		".snappy": {snappyMagic + "\x00\x00\x00\x01\x00\x00\x00\x01\x30\x00\x00\x00\xff\xff\xff\xff\x07", "block above the limit of 4 MiB"},
	} {
		content := slices.Concat([]byte(c.content), sample(t, suffix))
		bytes := allocated(func() {
			got, s := split(t, suffix, content)
			if damage := fmt.Sprint(s.harm.err()); !strings.Contains(damage, c.want) || !slices.Equal(got, sampleLines(t)) {
				t.Errorf("%s: %d events, and %s", suffix, len(got), damage)
			}
		})
		if bytes > 8<<20 {
			t.Errorf("%s allocates %d bytes", suffix, bytes)
		}
	}
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// withLongLine is a log in zstd, with one event of some MiB.
func withLongLine(t *testing.T, mebibytes int, filling string) string {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		t.Fatal(err)
	}
	frame := func(text string) string { return string(encoder.EncodeAll([]byte(text), nil)) }
	return frame(text("A")+`{"Event":"Long","a":`) + strings.Repeat(frame(strings.Repeat(filling, 1<<20)), mebibytes) + frame("1}\n"+text("end"))
}

func TestLongLines(t *testing.T) {
	for _, c := range []struct {
		name, filling     string
		mebibytes, events int
		wanted            bool
		damage            string
		mostAllocated     uint64
	}{
		{"wanted", " ", 2, 3, true, "<nil>", 24 << 20},
		{"deeply nested", "[", 2, 2, true, "the log is damaged at line 2", 24 << 20},
		{"unwanted", " ", 100, 2, false, "<nil>", 24 << 20},
		{"above the limit", " ", 100, 2, true, "the log has an event above the limit of 64 MiB at line 2", 2 * MaxEventBytes},
	} {
		if testing.Short() && c.mebibytes > 2 {
			continue
		}
		content := withLongLine(t, c.mebibytes, c.filling)
		bytes := allocated(func() {
			got, damage := read(t, content, func(event string) bool { return c.wanted || event != "Long" })
			if len(got) != c.events || fmt.Sprint(damage) != c.damage {
				t.Errorf("%s: %d events, and %v", c.name, len(got), damage)
			}
		})
		if bytes > c.mostAllocated {
			t.Errorf("%s: allocates %d bytes", c.name, bytes)
		}
	}
}

func TestStopping(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	logs, err := Find(t.Context(), &storage.Store{}, tree{"local-1": strings.Repeat(text("A"), piecesAhead*pieceBytes/10)}.write(t))
	if err != nil {
		t.Fatal(err)
	}
	all, visits := func(string) bool { return true }, 0
	if _, err := logs[0].Events(t.Context(), all, func(string, []byte) error { visits++; return os.ErrClosed }); !errors.Is(err, os.ErrClosed) || visits != 1 {
		t.Errorf("a visitor's error gives %v after %d visits", err, visits)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := logs[0].Events(ctx, all, func(string, []byte) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gives %v", err)
	}
}
