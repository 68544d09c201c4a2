package all_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	checkout     = "../../.."
	exampleFile  = "testdata/example/example.go"
	exampleLines = "testdata/example/session.jsonl"
	registryLine = "provider.New(&example.CLI, env),"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantAll(t *testing.T, what, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func TestTheManualShowsTheExampleWhole(t *testing.T) {
	page := readFile(t, checkout+"/docs/adding-an-agent.md")
	wantAll(t, "the page", page,
		"```go\n"+readFile(t, exampleFile)+"```", "```json\n"+readFile(t, exampleLines)+"```", registryLine)
}

func programSuffix() string {
	if runtime.GOOS == "windows" {
		return ".exe"
	}
	return ""
}

// buildWithExample builds the product as if the example's file and its line in the registry were there.
func buildWithExample(t *testing.T) string {
	t.Helper()
	scratch := t.TempDir()
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	registry := strings.NewReplacer(
		"import (\n", "import (\n\t\"session-absorb/absorb/provider/example\"\n",
		"\t)\n}", registryLine+"\n\t)\n}",
	).Replace(readFile(t, "all.go"))
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": { // strings always encode
		filepath.Join(here, "all.go"):                writeFile(t, filepath.Join(scratch, "all.go"), registry),
		filepath.Join(here, "../example/example.go"): filepath.Join(here, exampleFile),
	}})
	binary := filepath.Join(scratch, "session-absorb"+programSuffix())
	overlayPath := writeFile(t, filepath.Join(scratch, "overlay.json"), string(overlay))
	build := exec.Command("go", "build", "-overlay", overlayPath, "-o", binary, checkout+"/cmd/session-absorb")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return binary
}

func TestOneFileAndOneLineAddAnAgent(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the program")
	}
	binary := buildWithExample(t)
	home := t.TempDir()
	writeFile(t, filepath.Join(home, ".example/sessions/shop/cart-1.jsonl"), readFile(t, exampleLines))
	writeFile(t, filepath.Join(home, ".codex/config.toml"), "")
	bin := filepath.Dir(binary)
	if err := os.Link(binary, filepath.Join(bin, "claude"+programSuffix())); err != nil { // a target must be installed
		t.Fatal(err)
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), binary, args...)
		cmd.Dir = home
		cmd.Env = []string{"HOME=" + home, "USERPROFILE=" + home, "PATH=" + bin}
		return cmd
	}
	sa := func(args ...string) string {
		out, _ := command(args...).CombinedOutput() // what it prints is checked
		return string(out)
	}

	wantAll(
		t,
		"list",
		sa("list", "--source", "example", "--json"),
		`"cart-1"`,
		"Fix the cart total",
		"/home/dev/shop",
		"ex-1",
	)
	facts := []string{"Never touch tax.js", "cart.js", "npm test", "the total is wrong", "Multiplication is next."}
	wantAll(t, "digest", sa("digest", "cart-1"), facts...)
	wantAll(t, "search", sa("search", "multiplication", "--json"), `"cart-1"`, "Multiplication is next.")
	wantAll(t, "doctor", sa("doctor"), "Example", "1 session found")

	var moved struct {
		ID string `json:"session_id"`
	}
	out, err := command("transfer", "cart-1", "--to", "claude", "--target-cwd", home, "--json").Output()
	if err != nil || json.Unmarshal(out, &moved) != nil {
		t.Fatalf("transfer: %v\n%s", err, out)
	}
	wantAll(t, "the copy's digest", sa("digest", moved.ID), facts...)

	wantAll(t, "help", sa("list", "--help"), "or example")
	sa("install", "--mcp")
	wantAll(t, "Codex's settings", readFile(t, filepath.Join(home, ".codex/config.toml")), "EXAMPLE_HOME")
	wantAll(t, "the MCP tools", listTools(t, command("mcp")), "or example")
}

// listTools returns an MCP server's answer to tools/list.
func listTools(t *testing.T, server *exec.Cmd) string {
	t.Helper()
	requests, _ := server.StdinPipe() // these fail only after Start
	replies, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.Wait() }()
	defer requests.Close()
	lines := bufio.NewReader(replies)
	var reply string
	for _, request := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" +
			`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`,
	} {
		_, _ = requests.Write([]byte(request + "\n")) // a failure shows as a missing reply
		reply, _ = lines.ReadString('\n')
	}
	return reply
}
