//go:build unix

package reliability

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func (h *home) blamed(path string) []listed {
	h.t.Helper()
	return decode[[]listed](h.sameAsUncached("blame", "--json", path))
}

// addEdit writes a session that starts in a folder and writes pen.go there.
func (h *home) addEdit(id, dir string) {
	path := h.file(".claude/projects/-work", id+".jsonl")
	edit := `[{"type":"tool_use","id":"t1","name":"Write","input":{"file_path":"/work/pen.go","content":"walrus"}}]`
	appendTo(path,
		claudeRecord(1, "user", `"Build a pen."`, ""),
		claudeRecord(2, "assistant", edit, ""),
		claudeRecord(3, "user", `[{"type":"tool_result","tool_use_id":"t1","content":"Done."}]`, ""))
	replaceInFile(path, "/work", dir)
}

func TestBlameListsATransferredEditOnce(t *testing.T) {
	t.Parallel()
	h := newSmallHome(t, "claude")
	project := h.sessions[0].Cwd
	h.addEdit("first", project)
	type copied struct {
		ID string `json:"session_id"`
	}
	inCodex := decode[copied](h.ok("transfer", "first", "--to", "codex", "--json"))
	h.ok("transfer", inCodex.ID, "--to", "claude")
	if blamed := h.blamed(filepath.Join(project, "pen.go")); len(blamed) != 1 || blamed[0].ID != "first" {
		t.Errorf("got %+v", blamed)
	}
}

func TestBlameFollowsARenamedProject(t *testing.T) {
	t.Parallel()
	h := newSmallHome(t, "claude")
	check(os.Mkdir(h.file("shop"), 0o700))
	h.addEdit("first", h.file("shop"))
	h.list()
	check(os.Rename(h.file("shop"), h.file("store")))
	h.sessions[0].Cwd = h.file("store") // where commands run
	if blamed := h.blamed("pen.go"); len(blamed) != 1 {
		t.Errorf("got %+v", blamed)
	}
}

func TestBlameRemembersARemovedWorktree(t *testing.T) {
	t.Parallel()
	h := newSmallHome(t, "claude")
	project := h.sessions[0].Cwd
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
		cmd.Dir = project
		cmd.Env = []string{"HOME=" + h.path, "PATH=" + os.Getenv("PATH")}
		if r := finish(cmd); r.status != 0 {
			t.Fatalf("git %q: %s", args, r.stderr)
		}
	}
	git("init")
	git("commit", "--allow-empty", "-m", "first")
	git("worktree", "add", h.file("sibling"))
	h.addEdit("first", h.file("sibling"))
	h.list()
	git("worktree", "remove", h.file("sibling"))
	if blamed := h.blamed(filepath.Join(project, "pen.go")); len(blamed) != 1 {
		t.Errorf("got %+v", blamed)
	}
}
