package cluster

import (
	"context"
	"maps"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// A server that has restarted, or has let a session expire, makes an empty session of the same name when it is next asked.
// A script must not go on there, without its current database, views and settings.

// identity is what tells the session that the client began in from a later one of the same name.
type identity struct {
	mutex sync.Mutex
	// serverSide is the server's own name for the session. Spark 3.5 gives none.
	serverSide string
	// marks stand in for it there: settings that keep their values as long as the session lasts.
	marks map[string]string
	// lost is set for good, and then nothing more is sent.
	lost error
}

func (i *identity) current() (serverSide string, lost error) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return i.serverSide, i.lost
}

// recognize checks that a response comes from the client's session.
func (c *Client) recognize(answer response) error {
	c.answered.Store(true)
	c.identity.mutex.Lock()
	defer c.identity.mutex.Unlock()
	session, serverSide := answer.GetSessionId(), answer.GetServerSideSessionId()
	if c.identity.serverSide == "" {
		c.identity.serverSide = serverSide
	}
	if session != "" && session != c.session || serverSide != "" && serverSide != c.identity.serverSide {
		c.identity.lost = c.sessionLost()
	}
	return c.identity.lost
}

// noteFailure returns the error of a call, in plain words if it says that the session is gone.
func (c *Client) noteFailure(err error) error {
	class := c.failureOf(err).class
	if !diag.Is(class, diag.SessionChanged) && !diag.Is(class, diag.SessionClosed) && !diag.Is(class, diag.SessionNotFound) {
		return err
	}
	c.identity.mutex.Lock()
	defer c.identity.mutex.Unlock()
	c.identity.lost = c.sessionLost()
	return c.identity.lost
}

// confirmSession asks a server that does not check the session itself whether it is still the same.
func (c *Client) confirmSession(ctx context.Context) error {
	if serverSide, lost := c.identity.current(); serverSide != "" || lost != nil {
		return lost
	}
	keys := []string{"spark.app.id", "spark.app.startTime"}
	if !c.Joined() {
		keys = append(keys, SubstituteKey) // off in a session of Tenon's own, and on in a new one
	}
	marks, err := c.Get(ctx, keys)
	if err != nil {
		return err
	}
	c.identity.mutex.Lock()
	defer c.identity.mutex.Unlock()
	if c.identity.marks == nil {
		c.identity.marks = marks
	}
	if !maps.Equal(marks, c.identity.marks) {
		c.identity.lost = c.sessionLost()
	}
	return c.identity.lost
}

func (c *Client) sessionLost() error {
	lost := diag.SessionChanged.With("").Errorf("the cluster at %s has restarted or ended the session, "+
		"so its current database, temporary views and settings are gone; nothing more is run in it: start again", c.address.String())
	return &Error{Message: lost.Error(), class: lost}
}
