// Package environment holds the functions that tell where, and as whom, a statement runs.
package environment

import (
	"cmp"
	"os"
	"os/user"
	"sync"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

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
	}
}
