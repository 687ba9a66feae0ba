package reading

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

// ScanOf is a Scan whose readers may have further methods.
type ScanOf[R Reader] interface {
	NewReader() (R, error)
	Close() error
}

// Drain passes all of a scan's rows to emit, in order and on one goroutine, and closes it.
func Drain[R Reader](scan ScanOf[R], emit func(*vector.Batch) error) error {
	reader, err := scan.NewReader()
	for more := true; more && err == nil; {
		if _, more, err = reader.Next(); more && err == nil {
			err = reader.Read(emit)
		}
	}
	return errors.Join(err, scan.Close())
}
