package opencode

import (
	"testing"

	"session-absorb/absorb/provider/providertest"
)

func TestAValueIsFoundAgainByItsPath(t *testing.T) {
	const part = `{"url":"top", "state": {"input":{"output":1}, "output" : "a\"b", "attachments":[{"url":"first"}, [], {"x":2,"url":"third"}], "cut":`
	for path, want := range map[string]string{
		"url": `"top"`, "state.input": `{"output":1}`, "state.output": `"a\"b"`,
		"state.attachments.0.url": `"first"`, "state.attachments.2.url": `"third"`,
		"state.attachments.1.url": "", "state.attachments.3.url": "", "url.0": "", "state.error": "", "state.cut": "",
	} {
		providertest.Equal(t, path, string(valueAt([]byte(part), path)), want)
	}
}
