package progress

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/session"
	"session-absorb/absorb/shell"
)

// PullRequest is one that the session opened or worked on. Git lists the last touched first.
type PullRequest struct {
	Number string `json:"number"`
	URL    string `json:"url,omitempty"`
	Title  string `json:"title,omitempty"`
	// Action is the last thing that the session did to it, or saw done, at Turn. An update replaces no other.
	Action Action `json:"action"`
	Turn   int    `json:"turn"`
}

// Action is what a session did to a pull request.
type Action string

// The actions on a pull request.
const (
	Opened  Action = "opened"
	Updated Action = "updated"
	Merged  Action = "merged"
	Closed  Action = "closed"
)

var pullRequestURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`https://[\w./-]+/(?:pull|merge_requests|pull-requests)/(\d+)`)
})

// readPullRequest reads a gh or glab command.
func (g *gitLog) readPullRequest(call *session.Call, step changes.Step, turn int) {
	request := PullRequest{Title: strings.Trim(step.Value("--title", "-t"), shell.Unknown), Turn: turn}
	verb := step.Value("pr", "mr")
	switch {
	case verb == "create":
		request.Action = Opened
	case verb == "edit" || verb == "ready" || verb == "merge" && step.Has("--auto"):
		request.Action = Updated
	case verb == "merge" && step.Took:
		request.Action = Merged
	case verb == "close" && step.Took:
		request.Action = Closed
	case verb == "view":
		g.noteMerged(path.Base(step.Value(verb)), call, turn)
		return
	default:
		return
	}
	if match := pullRequestURL().FindStringSubmatch(call.Output.Text()); match != nil {
		request.URL, request.Number = match[0], match[1]
	} else if request.Action == Opened || !step.Took {
		return
	} else if named := path.Base(step.Value(verb)); strings.Trim(named, "0123456789") == "" {
		request.Number = named
	} else if known := g.state.PullRequests; len(known) > 0 {
		request.Number = known[len(known)-1].Number // that of the present branch
	}
	g.addPullRequest(request)
}

// noteMerged reads a look at a known pull request, which someone else may have merged.
func (g *gitLog) noteMerged(number string, call *session.Call, turn int) {
	known := g.state.PullRequests
	at := slices.IndexFunc(known, func(p PullRequest) bool { return p.Number == number && p.Action != Merged })
	if at < 0 {
		return
	}
	// With two states in the output, it is not known which is whose.
	if output := call.Output.Text(); strings.Contains(output, "MERGED") && !containsAny(output, "OPEN", "CLOSED") {
		known[at].Action = Merged
		known[at].Turn = turn
	}
}

// readTool reads a tool, such as an MCP server's, whose name says that it opens a pull request.
func (g *gitLog) readTool(call *session.Call, turn int) {
	if call.Status != session.Succeeded || !containsAny(call.Name, "create_pull_request", "create_merge_request") ||
		containsAny(call.Name, "review", "comment") {
		return
	}
	if match := pullRequestURL().FindStringSubmatch(call.Output.Text()); match != nil {
		g.addPullRequest(PullRequest{URL: match[0], Number: match[1], Action: Opened, Turn: turn})
	}
}

func (g *gitLog) addPullRequest(request PullRequest) {
	if request.Number == "" {
		return
	}
	known := g.state.PullRequests
	if at := slices.IndexFunc(known, func(p PullRequest) bool { return p.Number == request.Number }); at >= 0 {
		request.URL = cmp.Or(request.URL, known[at].URL)
		request.Title = cmp.Or(request.Title, known[at].Title)
		if request.Action == Updated {
			request.Action = known[at].Action
			request.Turn = known[at].Turn
		}
		known = slices.Delete(known, at, at+1)
	}
	g.state.PullRequests = append(known, request)
}
