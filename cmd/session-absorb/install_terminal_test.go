//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInstallAsksAtATerminalWhetherToKeepHistory(t *testing.T) {
	for answer, keeps := range map[string]bool{"Y": true, "no": false, "": false} {
		t.Run(answer, func(t *testing.T) {
			p := openShell(t)
			p.press("sa install", "Enter")
			p.see(`Sessions of Claude Code and Gemini CLI are deleted after 30 days`)
			p.see(`keep them\? \[y/N\]`)
			p.press(answer, "Enter")
			p.see(`Try it: `)
			settings, err := os.ReadFile(filepath.Join(p.home, ".claude", "settings.json"))
			p.check(err)
			if strings.Contains(string(settings), "cleanupPeriodDays") != keeps {
				t.Errorf("the settings are %s", settings)
			}
			if keeps { // there is nothing left to ask
				p.press("sa install", "Enter")
				p.see(`Nothing needed changing`)
			}
		})
	}
}
