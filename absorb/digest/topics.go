package digest

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Topic is a part of a session's state that a question can ask for as a whole.
type Topic struct {
	// words name it. Those in a script without spaces match anywhere in a short question.
	words string
	lines func(d *Digest, room int) []string
}

var topics = []Topic{
	{`left remaining remains remain next todo open pending unfinished outstanding status state stop stopped stand
		offen übrig fehlt falta queda pendiente reste resta осталось дальше 剩 下一步 还有什么 残 남은 남았`, (*Digest).openWork},
	{`change changed changes edit edited edits modify modified touch touched files file
		geändert änderungen cambiaste cambió cambios changé modifié mudou alterou изменил изменилось изменения
		改了 改动 変更 변경 바꿨`, (*Digest).changedWork},
	{`test tests check checks fail fails failed failing pass passes passed passing
		green red broken`, (*Digest).checkedWork},
	{`branch commit commits committed push pushed pr pull request`, (*Digest).gitWork},
	{`rules rule constraints instructions regeln reglas règles regras правила 规则 ルール 규칙`, (*Digest).ruledWork},
}

// questionWords may stand in a question about a topic without narrowing it.
const questionWords = `what whats s which where is are was were did do does done has have had you we i it they the a any
	anything there still to be been so far now currently current last latest on in of off my our your this that all
	session work task tasks item items step steps thing things user gave give set made make list show me leave and
	was ist noch hast du wurde welche es gibt qué que por hacer has se qu est ce il t à faire as tu a o você
	quais cuáles son las quelles sont les что ещё еще ты сделать какие`

// TopicOf returns the topic of a question that has no other subject, such as "what is left?".
func TopicOf(question string) (Topic, bool) {
	const longestUnspaced = 12
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(question), separates)
	general := strings.Fields(questionWords)
	subject := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(general, word) })
	// A bare "tests" is a search for that word.
	isQuestion := len(subject) < len(words) || strings.HasSuffix(question, "?")
	for _, topic := range topics {
		names := strings.Fields(topic.words)
		isOffTopic := func(word string) bool { return !slices.Contains(names, word) }
		if isQuestion && len(subject) > 0 && !slices.ContainsFunc(subject, isOffTopic) {
			return topic, true
		}
		mentions := func(name string) bool {
			first, _ := utf8.DecodeRuneInString(name)
			return unicode.In(first, unicode.Han, unicode.Katakana, unicode.Hangul) && strings.Contains(question, name)
		}
		isShort := utf8.RuneCountInString(question) <= longestUnspaced
		if isShort && strings.ContainsAny(question, "?？") && slices.ContainsFunc(names, mentions) {
			return topic, true
		}
	}
	return Topic{}, false
}

// Tell returns what the digest says on a topic, in about room characters.
func (d *Digest) Tell(topic Topic, room int) string {
	return strings.Join(topic.lines(d, room), "\n")
}

func (d *Digest) openWork(room int) []string {
	lines := []string{d.Status()}
	if request, unfinished := d.Unfinished(); unfinished {
		lines = append(lines, "Unfinished: "+request.line(""))
	}
	for _, call := range d.runningLines() {
		lines = append(lines, "Started, with no result yet: "+call)
	}
	lines = slices.Concat(lines, within(d.taskLines(), room/3), within(d.inheritedOpenLines(), room/4))
	lines = append(lines, within(d.checkLines()[:d.FailingChecks()], room/3)...)
	if git := d.gitLine(); git != "" {
		lines = append(lines, git)
	}
	if d.LastWords != nil {
		lines = append(lines, "Last words: "+d.LastWords.line(""))
	}
	return lines
}

func (d *Digest) changedWork(room int) []string {
	lines := d.changeLines(room)
	if len(d.Files) == 0 {
		lines = slices.Insert(lines, 0, "No change to a file is recorded.")
	}
	if git := d.gitLine(); git != "" {
		lines = append(lines, git)
	}
	return lines
}

func (d *Digest) checkedWork(room int) []string {
	lines := d.checkLines()
	if len(lines) == 0 {
		return []string{"No test, build or lint command is recorded."}
	}
	return within(lines, room)
}

func (d *Digest) gitWork(room int) []string {
	var lines []string
	if d.Git.Branch != "" {
		lines = append(lines, "It ended on branch "+d.Git.Branch+".")
	}
	if git := d.gitLine(); git != "" {
		return slices.Concat(lines, []string{git}, within(d.earlierCommitLines(), room))
	}
	return append(lines, "No commit, push or pull request is recorded.")
}

func (d *Digest) ruledWork(room int) []string {
	if len(d.Rules) == 0 {
		return []string{"No prompt reads as a rule."}
	}
	return within(spoken(d.Rules), room)
}
