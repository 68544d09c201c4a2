// Package realcli tests session-absorb against the real agent CLIs, with a
// scripted model in place of the hosted ones:
//
//	go test -tags realcli -timeout 30m ./cmd/realcli/...
//
// It needs Linux, git, tmux, Node.js and npm. The first run installs the pinned
// CLIs, and the Node.js 22 that some need, into the user's cache folder;
// SESSION_ABSORB_CLIS names another npm prefix. Nothing is ever skipped: a
// missing tool fails the suite.
//
// With the tag "browser" too, one test also has the dashboard open in Chromium.
//
// Each test gets a scratch HOME, a cleared environment, a dummy key, a tmux
// server and a mock model of its own. Where unshare is allowed, the suite also
// has no network but loopback. SESSION_ABSORB_KEEP=1 keeps the scratch folders.
package realcli
