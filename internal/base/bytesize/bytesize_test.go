package bytesize

import (
	"math/big"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "-1": -1, "12b": 12, "8k": 8 << 10, "8KB": 8 << 10, " 10 MB ": 10 << 20, "1GiB": 1 << 30, "1.5g": 3 << 29, "2t": 2 << 40, "-1m": -1 << 20,
	} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("Parse(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "k", "1x", "1kk", "1ib", "1e3", "1/2k", "1.5", "1..2k", "--1", "0x10", "8EiB"} {
		if got, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %d, want an error", text, got)
		}
	}
}

func TestFormat(t *testing.T) {
	for size, want := range map[int64]string{0: "0 B", -1: "-1 B", 1023: "1023 B", 1024: "1.0 KiB", 14174: "13.8 KiB", 1<<63 - 1: "8.0 EiB"} {
		if got := Format(size); got != want {
			t.Errorf("Format(%d) = %q, want %q", size, got, want)
		}
	}
	if got := FormatBig(new(big.Int).Lsh(big.NewInt(1), 2000)); got != "1.15E+602 B" {
		t.Errorf("2^2000 prints as %q", got)
	}
}
