package delta

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

// writeOptions are what an operation's options and the table's properties say of a write.
type writeOptions struct {
	files        sink.Options
	userMetadata string
	// progress, if set, makes the write one that happens only once.
	progress *txlog.Txn
}

func (s *Snapshot) readOptions(options format.Options) (o writeOptions, err error) {
	if err := checkOptions(options); err != nil {
		return o, err
	}
	if _, given := options.Get("compression"); !given && s.config()[policy.Compression] != "" {
		options = options.With("compression", s.config()[policy.Compression])
	}
	if o.files, err = sink.TableOptions(string(sink.Parquet), options, s.settings, s.log.Store); err != nil {
		return o, err
	}
	o.files.PartitionBy = types.Names(fieldsAt(s.physical, s.partitions))
	o.userMetadata, _ = options.Get("userMetadata")
	o.progress, err = progressOf(options)
	return o, err
}

func checkOptions(options format.Options) error {
	// These ask for nothing when they have the usual value.
	for name, usual := range map[string]bool{"mergeSchema": false, "overwriteSchema": false, "optimizeWrite": false, "dataChange": true} {
		if value, err := options.Bool(name, usual); err != nil {
			return err
		} else if value == usual || name == "optimizeWrite" {
			options = options.Without(name)
		}
	}
	known := []string{"compression", "maxRecordsPerFile", "txnAppId", "txnVersion", "userMetadata"}
	if unknown := options.Without(known...).Names(); len(unknown) > 0 {
		return fmt.Errorf("option %s is not supported for writing Delta; the options are %s", unknown[0], strings.Join(known, ", "))
	}
	return nil
}

func progressOf(options format.Options) (*txlog.Txn, error) {
	app, hasApp := options.Get("txnAppId")
	text, hasVersion := options.Get("txnVersion")
	if hasApp != hasVersion {
		return nil, errors.New("options txnAppId and txnVersion must be given together")
	} else if !hasApp {
		return nil, nil
	}
	version, err := strconv.ParseInt(text, 10, 64)
	if err != nil || version < 0 {
		return nil, fmt.Errorf("option txnVersion is %q, which is not an integer of at least 0", text)
	}
	return &txlog.Txn{AppID: app, Version: version}, nil
}
