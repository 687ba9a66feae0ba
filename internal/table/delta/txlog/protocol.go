package txlog

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// featuresVersion is the reader version that lists its features, and the highest.
const featuresVersion = 3

// readFeatures are those that Tenon can read.
var readFeatures = []string{
	"columnMapping", "deletionVectors", "timestampNtz", "typeWidening", "typeWidening-preview", "v2Checkpoint", "vacuumProtocolCheck",
	"variantType", "variantType-preview", "variantShredding", "variantShredding-preview",
}

// Has reports whether the protocol lists a feature, for readers or for writers.
func (p *Protocol) Has(feature string) bool {
	return slices.Contains(p.ReaderFeatures, feature) || slices.Contains(p.WriterFeatures, feature)
}

// CheckReadable names what a reader of a table needs and Tenon lacks.
func (p *Protocol) CheckReadable(table string) error {
	if p.MinReaderVersion < 1 || p.MinReaderVersion > featuresVersion {
		return diag.DeltaInvalidProtocol.With(table, p.MinReaderVersion, p.MinWriterVersion).Errorf(
			"the Delta table %s needs reader version %d, and Tenon reads versions 1 to %d", table, p.MinReaderVersion, featuresVersion)
	}
	lacking := slices.DeleteFunc(slices.Clone(p.ReaderFeatures), func(feature string) bool { return slices.Contains(readFeatures, feature) })
	if len(lacking) > 0 {
		return diag.DeltaUnsupportedReadFeatures.With(table, "", lacking).Errorf(
			"the Delta table %s needs reader features that Tenon lacks: %s", table, strings.Join(lacking, ", "))
	}
	return nil
}
