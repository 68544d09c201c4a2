package web

import (
	"errors"
	"runtime"

	"session-absorb/absorb/host"
)

// OpenBrowser shows the page in the user's browser. Other users can read a
// command line, so the browser is given an address that works only once.
func (s *Server) OpenBrowser(env host.Env) error {
	address := s.address(s.ticket)
	switch {
	case env.Get("BROWSER") != "":
		return env.Detach(env.Get("BROWSER"), address)
	case runtime.GOOS == "darwin":
		return env.Detach("open", address)
	case runtime.GOOS == "windows":
		return env.Detach("rundll32", "url.dll,FileProtocolHandler", address)
	case env.Get("WSL_DISTRO_NAME") != "":
		return env.Detach("rundll32.exe", "url.dll,FileProtocolHandler", address)
	case env.Get("DISPLAY") == "" && env.Get("WAYLAND_DISPLAY") == "":
		return errors.New("there is no display")
	}
	return env.Detach("xdg-open", address)
}
