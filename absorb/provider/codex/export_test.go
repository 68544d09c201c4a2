package codex

// SetSystemDir stands a folder in for that of the machine's settings.
func (p *Provider) SetSystemDir(dir string) { p.systemDir = dir }
