package conf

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

// Output holds the settings for printing rows.
type Output struct{ Binary BinaryStyle }

func (s *Output) fields() []field {
	return []field{
		{"spark.sql.binaryOutputStyle", "how binaries are printed and written to CSV: UTF-8, BASIC, BASE64, HEX or HEX_DISCRETE",
			oneOf(&s.Binary, "<undefined>", "UTF-8", "BASIC", "BASE64", "HEX", "HEX_DISCRETE")},
	}
}
