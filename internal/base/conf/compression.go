package conf

import "strings"

// Codec is a way to compress shuffle files.
type Codec uint8

// The codecs.
const (
	LZ4 Codec = iota
	LZF
	Snappy
	ZStd
)

// ShuffleFiles holds the settings that decide the size of what a shuffle writes. Its zero value is Spark's default.
type ShuffleFiles struct {
	RawShuffles  bool
	ShuffleCodec Codec
}

func (f *ShuffleFiles) fields() []field {
	codec := oneOf(&f.ShuffleCodec, "lz4", "lzf", "snappy", "zstd")
	byName := codec.set
	codec.set = func(text string) error {
		if class, ok := strings.CutPrefix(text, "org.apache.spark.io."); ok {
			text = strings.TrimSuffix(class, "CompressionCodec")
		}
		return byName(text)
	}
	return []field{
		{"spark.shuffle.compress", "whether shuffle files are compressed", negated(&f.RawShuffles)},
		{"spark.io.compression.codec", "how they are: lz4, lzf, snappy or zstd", codec},
	}
}
