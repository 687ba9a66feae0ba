// Package environment holds the functions that tell where, and as whom, a statement runs.
package environment

import (
	"cmp"
	"os"
	"os/user"
	"sync"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

const sparkVersion = "4.1.2 f0bb2e6a47d0ebda424ffd633fcea8644a597954"

// User returns the name that Spark would give the process's owner.
var User = sync.OnceValue(func() string {
	account, err := user.Current()
	if err != nil {
		account = &user.User{Username: "unknown"}
	}
	return cmp.Or(os.Getenv("SPARK_USER"), account.Username)
})

// Functions lists the family.
func Functions() []expr.Scalar {
	text := func(value func(*expr.Request) string) expr.Resolver {
		return expr.Checked(func(r *expr.Request) logical.Expr { return expr.StringLiteral(value(r)) })
	}
	return []expr.Scalar{
		{Usage: "current_catalog()", Summary: "`spark_catalog`, the only one.", Resolve: text(func(*expr.Request) string { return catalog.SessionCatalog })},
		{Usage: "current_schema()", Aliases: "current_database", Summary: "The database that the last `USE` named, or `default`.",
			Resolve: text(func(r *expr.Request) string { return r.Settings.Database })},
		{Usage: "current_user()", Aliases: "session_user user", Summary: "`$SPARK_USER`, or else the account that runs Tenon.",
			Resolve: text(func(*expr.Request) string { return User() })},
		{Usage: "version()", Summary: "The release and the revision of the Spark whose results Tenon gives.", Resolve: text(func(*expr.Request) string { return sparkVersion })},
		{Usage: "spark_partition_id()", Summary: "0, as all rows are in one partition.", Resolve: expr.Returns(types.Int32), Traits: logical.Random | logical.Safe,
			Kernel: expr.Ints(func(*expr.Row) (int64, error) { return 0, nil })},
	}
}
