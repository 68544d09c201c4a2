// Package reliability has no code of its own. Its tests run the real binary while
// it is killed, crowded, and given a full disk or a damaged store.
//
// SESSION_ABSORB_KILLS sets how often each kind of work is killed; the default is 10.
package reliability
