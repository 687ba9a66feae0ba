package remote

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/session"
)

// CheckUnobeyed leaves it to the cluster to judge its own settings.
func (*backend) CheckUnobeyed(session.Setting) (string, error) { return "", nil }

func (b *backend) Prepare(ctx context.Context, st *session.Statement) error {
	return statement{st, b}.connect(ctx)
}

// connect sends the session's settings, the first time.
func (st statement) connect(ctx context.Context) error {
	b := st.backend
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.connected {
		return nil
	}
	err := st.exchangeSettings(ctx)
	b.connected = err == nil
	return err
}

// exchangeSettings gives the cluster the user's settings and those that decide rows, and adopts the rest of its own.
// A joined session gets only the user's.
func (st statement) exchangeSettings(ctx context.Context) error {
	s, client := st.backend.session, st.backend.client
	wanted := map[string]string{}
	if !client.Joined() {
		wanted = map[string]string{"spark.sql.ansi.enabled": "true", "spark.sql.session.timeZone": localZoneName(), cluster.SubstituteKey: "false"}
	}
	for key, value := range s.GivenSettings() {
		if !staysHere(key) {
			wanted[key] = value
		}
	}
	for key, value := range wanted {
		err := client.Set(ctx, key, value)
		if cluster.IsFixedSetting(err) {
			s.Warn(fmt.Sprintf("the setting %s is ignored: it is fixed when the cluster starts", key))
		} else if err != nil {
			return err
		}
	}
	var keys []string
	for _, entry := range st.Settings().List() {
		if _, sent := wanted[entry.Key]; !sent && !staysHere(entry.Key) {
			keys = append(keys, entry.Key)
		}
	}
	values, err := client.Get(ctx, keys)
	if st.AdoptSettings(values); err != nil {
		return err
	}
	return st.adoptDatabase(ctx)
}

// staysHere reports whether a setting is about variables, which are replaced here, where positions are known.
func staysHere(key string) bool {
	return strings.HasPrefix(key, session.VariablePrefix) || key == cluster.SubstituteKey
}

// localZoneName names the machine's time zone, or failing that its present offset.
func localZoneName() string {
	name := strings.TrimPrefix(os.Getenv("TZ"), ":")
	if _, set := os.LookupEnv("TZ"); !set {
		link, _ := os.Readlink("/etc/localtime")
		_, name, _ = strings.Cut(link, "zoneinfo/")
	}
	if _, err := time.LoadLocation(name); err != nil || name == "" {
		return time.Now().Format("-07:00")
	}
	return name
}
