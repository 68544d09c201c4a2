// Package chromium drives the dashboard in headless Chromium, for tests with the
// build tag "browser". The program chromium must be on PATH.
package chromium
