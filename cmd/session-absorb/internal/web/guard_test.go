package web

import (
	"io/fs"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

func TestOnlyOurOwnPageIsAnswered(t *testing.T) {
	w := sampleWorld(t)
	w.handOff(invoices, "the retry test")
	address := w.listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		t.Fatalf("listens on %v", address)
	}
	root := "http://" + address.String()
	_, port, _ := net.SplitHostPort(address.String())
	for _, route := range []string{
		"GET ", "GET main.js", "GET api/board", "GET api/status", "GET api/search?q=lease", "GET api/sessions?q=mail",
		"GET api/sessions/" + invoices, "GET api/sessions/" + invoices + "/turns",
		"GET api/handoffs/1", "POST api/handoffs/1/ack",
	} {
		method, path, _ := strings.Cut(route, " ")
		for name, request := range map[string][]string{
			"no token":       {root + "/" + path},
			"a wrong token":  {root + "/" + strings.Repeat("A", len(w.token)) + "/" + path},
			"half the token": {root + "/" + w.token[:13] + "/" + path},
			"a longer token": {root + "/" + w.token + "A/" + path},
			"a foreign Host": {path, "Host", "rebound.example:" + port},
			"a similar Host": {path, "Host", "localhost.example"},
			"a foreign page": {path, "Origin", "http://site.example"},
			"another port":   {path, "Origin", "http://127.0.0.1:1"},
			"an opaque page": {path, "Origin", "null"},
		} {
			if response, body := w.do(method, request[0], "{}", request[1:]...); response.StatusCode != http.StatusForbidden || strings.Contains(body, w.token) {
				t.Errorf("%s with %s: %s %s", route, name, response.Status, body)
			}
		}
		if method == http.MethodPost && get[board](w, "board").Handoffs[0].Ack != nil {
			t.Error("a refused request acknowledged the handoff")
		}
		for _, name := range []string{"127.0.0.1:" + port, "localhost:" + port, "localhost:7411"} {
			response, body := w.do(method, path, "{}", "Host", name, "Origin", "http://"+name)
			if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
				t.Errorf("%s as %s: %s %v %s", route, name, response.Status, response.Header, body)
			}
		}
	}
}

func TestTheTicketWorksOnce(t *testing.T) {
	w := emptyWorld(t)
	if response, _ := w.do(http.MethodGet, w.address(w.ticket), ""); response.Header.Get("Location") != "/"+w.token+"/" {
		t.Errorf("first use: %s %v", response.Status, response.Header)
	}
	if response, _ := w.do(http.MethodGet, w.address(w.ticket), ""); response.StatusCode != http.StatusForbidden {
		t.Errorf("second use: %s", response.Status)
	}
}

func TestPorts(t *testing.T) {
	w := emptyWorld(t)
	for port, want := range map[int]string{w.listener.Addr().(*net.TCPAddr).Port: "Choose another with --port", -1: "from 1 to 65535", 65536: "from 1 to 65535"} {
		if _, err := Listen(w.other, port); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("port %d: %v", port, err)
		}
	}
	second, err := Listen(w.other, 0)
	w.check(err)
	defer second.listener.Close()
	if second.token == w.token || len(second.token) < 26 {
		t.Errorf("tokens %q and %q", w.token, second.token)
	}
}

func TestThePageIsSelfContainedAndWritesNoMarkup(t *testing.T) {
	w := emptyWorld(t)
	forbidden := regexp.MustCompile(`https?://|innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(|@import`)
	reference := regexp.MustCompile(`(?:from "\./|href="|src=")(\w+\.\w+)"`)
	files, err := fs.ReadDir(page, "page")
	w.check(err)
	used := map[string]bool{"index.html": true}
	for _, file := range files {
		response, body := w.do(http.MethodGet, file.Name(), "")
		if response.StatusCode != http.StatusOK || !strings.Contains(response.Header.Get("Content-Type"), "/") {
			t.Errorf("%s: %s %v", file.Name(), response.Status, response.Header)
		}
		if found := forbidden.FindString(strings.ReplaceAll(body, "http://www.w3.org/2000/svg", "")); found != "" {
			t.Errorf("%s has %q", file.Name(), found)
		}
		for _, match := range reference.FindAllStringSubmatch(body, -1) {
			used[match[1]] = true
		}
	}
	for _, file := range files {
		if !used[file.Name()] {
			t.Errorf("nothing loads %s", file.Name())
		}
		delete(used, file.Name())
	}
	if len(used) > 0 {
		t.Errorf("missing: %v", used)
	}
}
