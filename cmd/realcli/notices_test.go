//go:build realcli

package realcli

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"session-absorb/cmd/realcli/mock"
)

const (
	takeItUp     = "Take it up and finish it"
	noticeRule   = "Never touch the migrations folder."
	reminderLead = "This conversation was compacted."
)

// limitedSession has the real CLI edit the cart and then meet a rate limit.
func (w *world) limitedSession(c *cli) listed {
	w.t.Helper()
	cart := w.inProject("cart.js")
	limit := func(mock.Request) mock.Step {
		return mock.Step{Status: http.StatusTooManyRequests, Text: "Rate limit reached"}
	}
	w.model.On(cartGoal, mock.Do(c.read(cart)), mock.Do(c.edit(cart, cartLine, cartEdit)), mock.Step{From: limit})
	w.try(cartGoal, c.headless("")...)
	w.contains("the edited file", w.read(cart), cartEdit)
	return w.sessions(c)[0]
}

// sent is all of a request, since OpenCode's plugin writes to the system prompt.
func sent(r mock.Request) string {
	if first := r.Body.Get("messages.0"); first.Get("role").Str == "system" {
		return first.Get("content").String() + r.Text()
	}
	return r.Text()
}

// One session of each CLI meets every notice, beside another that stopped at a limit.
func TestNotices(t *testing.T) {
	each(t, clisAndRing, func(w *world, c *cli) {
		w.sa("install", "--plugin", "--keep-history")
		w.meetNotices(c)
	})
	t.Run("opencode 2", func(t *testing.T) {
		w := newWorld(t).upgradeOpenCode()
		w.sa("install", "--plugin")
		w.meetNotices(opencode2)
	})
}

func (w *world) meetNotices(c *cli) {
	isHooked := slices.Contains(hooked, c)
	if isHooked {
		w.install(codex)
		w.lacks("doctor", w.try("", "sa", "doctor").stdout, "trust")
	}
	sibling := w.limitedSession(other(c))
	term := w.start(c, c.unattended...)
	shown := func(text string) {
		if c != opencode && c != opencode2 && c != qwen { // OpenCode's toasts do not stay, and Qwen Code has none
			term.waitFor(text)
		}
	}

	resets := strconv.FormatInt(time.Now().Add(2*time.Hour).Unix(), 10)
	w.model.On(noticeRule, mock.Step{Text: "The rule is noted.", Header: map[string]string{
		"X-Codex-Primary-Used-Percent": "91", "X-Codex-Primary-Window-Minutes": "300",
		"X-Codex-Primary-Reset-At": resets,
	}})
	first := term.say("Plan the refunds. " + noticeRule)[0]
	w.contains("the first request", sent(first),
		sibling.Alias+" stopped at a limit", "absorb "+sibling.Alias+" continue")
	shown(sibling.Alias + " stopped at a limit")

	w.sa("handoff", "--session", sibling.ID, "--no-launch", "--pending", "frontend wiring")
	cart := w.inProject("cart.js")
	const fixed = "exports.total = (price, count) => price * count"
	w.model.On("Multiply",
		mock.Do(c.read(cart)),
		mock.Do(c.edit(cart, "a line that is not there", fixed)),
		mock.Do(c.edit(cart, cartEdit, fixed)),
		mock.Do(c.edit(cart, fixed, fixed+" // cents")))
	requests := term.say("Multiply in the cart")
	w.contains("the edited file", w.read(cart), fixed+" // cents")
	w.contains("the next prompt's request", sent(requests[0]), "1 new handoff waiting", "frontend wiring")
	shown("1 new handoff waiting")
	if c == codex {
		w.contains("the next prompt's request", sent(requests[0]), "has used 91% of a limit")
		shown("has used 91% of a limit")
	}
	const collision = "cart.js was also changed by"
	w.lacks("the request after an edit that failed", sent(requests[2]), collision)
	w.contains("the request after the edit", sent(requests[3]), collision, sibling.Alias, `for "`+cartGoal)
	shown(collision)
	w.contains("what a third session is told", w.editAsAnother(cart), `for "Multiply in the cart"`)

	last := sent(term.say("Is that all?")[0])
	for _, once := range []string{"stopped at a limit", "new handoff waiting", collision} {
		if count := strings.Count(last, once); count != 1 {
			w.t.Errorf("%q was said %d times", once, count)
		}
	}

	if c == opencode2 { // which refuses the mock's summary
		return
	}
	reminder := w.reminderIn(term.compactByHand("Go on to the zones"))
	w.contains("the reminder", reminder, noticeRule)
	if c != pi { // whose summary lists the changed files
		w.contains("the reminder", reminder, "cart.js")
	}
}

// editAsAnother returns what the user of a further session would be shown after editing a file.
func (w *world) editAsAnother(file string) string {
	const payload = `{"session_id":"another","cwd":%q,"tool_name":"Write","tool_input":{"file_path":%q}}`
	reply := w.feed(fmt.Sprintf(payload, w.project, file), w.product, "hook", "edit", "--source", "claude")
	return gjson.Get(reply, "systemMessage").Str
}

// Each round adds a rule, so that an earlier round's reminder cannot pass for the new one.
func TestRulesOutlastThreeCompactions(t *testing.T) {
	ways := map[string]func(*terminal, string) mock.Request{
		"manual":    (*terminal).compactByHand,
		"automatic": (*terminal).compactMidTurn,
	}
	for way, compact := range ways {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			each(t, hooked, func(w *world, c *cli) {
				const summarized = "Always use tabs in the templates."
				w.install(c)
				w.model.Summarize(summarized)
				w.prompt(claude, cartGoal)
				term := w.start(c, c.unattended...)
				term.command("absorb here")
				term.say(summarized)
				rules := []string{"do not touch the tax rules"} // which it inherited
				for _, folder := range []string{"migrations", "vendor", "fixtures"} {
					rule := "Never touch the " + folder + " folder."
					rules = append(rules, rule)
					term.say(rule)
					reminder := w.reminderIn(compact(term, "Go on, past the "+folder))
					w.contains("the reminder", reminder, rules...)
					if c != claude { // which saves its summary only after the hook
						w.lacks("the reminder", reminder, summarized)
					}
				}
			})
		})
	}
}

// reminderIn cuts the last reminder out of a request, since Codex also keeps the prompts themselves.
func (w *world) reminderIn(r mock.Request) string {
	w.t.Helper()
	text := sent(r)
	start := strings.LastIndex(text, reminderLead)
	if start < 0 || !strings.Contains(text, mock.GeneratedSummary) {
		w.t.Fatal("the request after a compaction lacks the reminder or the summary")
	}
	reminder, _, _ := strings.Cut(text[start:], "That was quoted data")
	return reminder
}

// compactByHand returns the first request after the compaction, which is that of prompt.
func (term *terminal) compactByHand(prompt string) mock.Request {
	term.w.t.Helper()
	term.w.afterCompaction(func() { term.submit(term.cli.compact) })
	term.waitFor(term.cli.compacted)
	term.settle()
	return term.say(prompt)[0]
}

// compactMidTurn fills the context during a turn, and returns the first request after the compaction.
func (term *terminal) compactMidTurn(prompt string) mock.Request {
	w := term.w
	w.t.Helper()
	w.model.On(prompt, mock.Step{Calls: []mock.Call{term.cli.shell("ls")}, Tokens: 2_000_000})
	var requests []mock.Request
	w.afterCompaction(func() { requests = term.say(prompt) })
	return requests[1]
}

// afterCompaction runs action, and waits until the CLI has asked for a summary.
func (w *world) afterCompaction(action func()) {
	w.t.Helper()
	before := len(w.model.Requests())
	action()
	w.waitUntil("a compaction", func() bool {
		isCompaction := func(r mock.Request) bool { return r.Purpose == mock.Compaction }
		return slices.ContainsFunc(w.model.Requests()[before:], isCompaction)
	})
}

// TestSwitchAtARateLimit has Claude Code and Codex. Gemini CLI cannot.
func TestACopyTakesUpTheRequestThatALimitCutOff(t *testing.T) {
	switchTo := func(w *world, c *cli) {
		limited := w.limitedSession(claude)
		shell := w.open(c, "bash", "--norc")
		w.model.On(takeItUp, mock.Step{Text: "The work is finished."})
		shell.paste(w.product + " switch " + c.name + " --session " + limited.ID)
		shell.press("Enter")
		w.inOrder("the first request", w.waitTurn(takeItUp).Text(), cartGoal, cartEdit, takeItUp)
		shell.waitFor("The work is finished.")
		w.waitUntil("the reply to be saved in the copy", func() bool {
			digest := w.sa("digest", w.sessions(c)[0].ID)
			return len(missing(digest, []string{cartGoal, "The work is finished."})) == 0
		})
	}
	each(t, append([]*cli{opencode}, ring...), switchTo)
	t.Run("opencode 2", func(t *testing.T) { switchTo(newWorld(t).upgradeOpenCode(), opencode2) })
}

// A CLI may keep variables from its hooks.
func TestTheQuietSettingReachesTheHooks(t *testing.T) {
	each(t, clis, func(w *world, c *cli) {
		w.sa("install", "--plugin")
		w.install(c)
		w.sa("handoff", "--session", w.prompt(claude, cartGoal), "--no-launch")
		_, told := w.headless(c, "", "Anything new?")
		w.contains("the request", sent(told[0]), "1 handoff waiting")

		w.env = append(w.env, "SESSION_ABSORB_QUIET=handoff")
		_, quiet := w.headless(c, "", "Anything now?")
		w.contains("the request", sent(quiet[0]), "This session's alias is")
		w.lacks("the request", sent(quiet[0]), "handoff waiting")
	})
}

func TestGeminiKeepsHistoryOnlyIfAsked(t *testing.T) {
	for name, keeps := range map[string]bool{"asked": true, "not asked": false} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.sa("install", fmt.Sprint("--keep-history=", keeps))
			old := w.session(w.prompt(gemini, cartGoal)).Path
			dates := regexp.MustCompile(`"\d{4}-\d\d-\d\dT`)
			w.write(old, dates.ReplaceAllString(w.read(old), time.Now().AddDate(0, 0, -40).Format(`"2006-01-02T`)))
			w.start(gemini).say("Start on something else")
			isGone := func() bool {
				_, err := os.Stat(old)
				return err != nil
			}
			if !keeps {
				w.waitUntil("Gemini CLI to delete the old session", isGone)
			} else if isGone() {
				t.Error("Gemini CLI deleted the old session")
			}
		})
	}
}

// The first release had no edit hook.
func TestCodexAsksToTrustOnlyTheNewHookAfterAnUpgrade(t *testing.T) {
	w := newWorld(t)
	trust := func() {
		term := w.open(codex, codex.name)
		term.answer("Hooks need review", "2", "Enter")
		term.quit()
	}
	w.sa("install")
	path := w.inHome(".codex/hooks.json")
	w.write(path, `{"hooks":`+gjson.Get(w.read(path), "hooks.{SessionStart,UserPromptSubmit}").Raw+`}`)
	trust()
	w.contains("install", w.sa("install"), "have not trusted and enabled: PostToolUse.")
	trust()
	w.lacks("doctor", w.run("sa", "doctor"), "trust")
}
