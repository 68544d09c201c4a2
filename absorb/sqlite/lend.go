package sqlite

import (
	"database/sql/driver"
	"errors"
	"sync"
	"sync/atomic"

	sqlite "modernc.org/sqlite"
)

var (
	borrowers  sync.Map // by ticket
	lastTicket atomic.Int64
)

// Borrow lets visit see values in SQLite's own memory, where scanning a row would copy
// them. Until done is called, the SQL function lend(ticket, VALUE…) passes them on.
// visit must keep no part of a string or of bytes, and must not use the database.
func Borrow(visit func(values []driver.Value)) (ticket int64, done func()) {
	ticket = lastTicket.Add(1)
	borrowers.Store(ticket, visit)
	return ticket, func() { borrowers.Delete(ticket) }
}

func init() {
	sqlite.MustRegisterFunction("lend", &sqlite.FunctionImpl{NArgs: -1, VolatileArgs: true, Scalar: lend})
}

func lend(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	if len(args) > 0 {
		ticket, _ := args[0].(int64)
		if visit, found := borrowers.Load(ticket); found {
			visit.(func([]driver.Value))(args[1:])
			return nil, nil // SQL's NULL
		}
	}
	return nil, errors.New("lend was called without a ticket")
}
