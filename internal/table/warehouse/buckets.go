package warehouse

import (
	"path"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/catalog"
)

// Buckets implements catalog.Bucketed.
func (l *listed) Buckets() *catalog.Buckets { return l.described.Buckets }

// Buckets implements catalog.Bucketed.
func (p *partitioned) Buckets() *catalog.Buckets { return p.table.Buckets }

// bucketInName finds the number that ends the stem of a file's name.
var bucketInName = lazyregexp.New(`_0*(\d+)(?:\.[^_]*)?$`)

// HasOneFileToABucket implements catalog.BucketFiles.
func (l *listed) HasOneFileToABucket() bool {
	seen := map[string]bool{}
	for _, file := range l.Files() {
		match := bucketInName().FindStringSubmatch(path.Base(file.Path))
		if match == nil || seen[match[1]] {
			return false
		}
		seen[match[1]] = true
	}
	return true
}
