package conf

import (
	"fmt"
	"strconv"
)

// BinaryStyle says how a binary value is shown as text.
type BinaryStyle uint8

// The styles. With none chosen, each format has its own.
const (
	BinaryUnset BinaryStyle = iota
	BinaryUTF8
	BinaryBasic
	BinaryBase64
	BinaryHex
	BinaryHexDiscrete
)

// ParquetCodec is one of Spark's compressions for Parquet.
type ParquetCodec uint8

var parquetCodecs = []string{"snappy", "none", "uncompressed", "gzip", "lzo", "brotli", "lz4", "lz4_raw", "zstd"}

func (c ParquetCodec) String() string { return parquetCodecs[c] }

// Output holds the settings for printing and writing rows.
type Output struct {
	Binary       BinaryStyle
	ParquetCodec ParquetCodec
	// FileRows is the most rows in one file of a table, if it is positive.
	FileRows int64
}

func (s *Output) fields() []field {
	return []field{
		{"spark.sql.binaryOutputStyle", "how binaries are printed and written to CSV: UTF-8, BASIC, BASE64, HEX or HEX_DISCRETE",
			oneOf(&s.Binary, "<undefined>", "UTF-8", "BASIC", "BASE64", "HEX", "HEX_DISCRETE")},
		{"spark.sql.parquet.compression.codec", "the compression of a table's Parquet files", oneOf(&s.ParquetCodec, parquetCodecs...)},
		{"spark.sql.files.maxRecordsPerFile", "the most rows in one file of a table; 0 for no limit", typed(&s.FileRows, 0, parseInt, formatInt)},
	}
}

func parseInt(text string) (int64, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not an integer", text)
	}
	return n, nil
}
