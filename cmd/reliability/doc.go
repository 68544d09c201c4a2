// Package reliability has no code of its own. It tests the real binary under kills,
// concurrency, a full disk and a damaged store.
//
// SESSION_ABSORB_KILLS sets how often each kind of work is killed; the default is 10.
package reliability
