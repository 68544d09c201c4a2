package gemini

import (
	"cmp"
	"strconv"
	"time"

	"session-absorb/absorb/provider"
)

// Retention implements provider.Forgetful.
func (p *Provider) Retention() provider.Retention {
	const defaultAge = "30d"
	path, _ := p.HookSettings()
	var settings struct {
		General struct {
			SessionRetention struct {
				Enabled  *bool
				MaxAge   string
				MaxCount *int
			}
		}
	}
	_ = provider.ReadSettings(path, &settings) // a file that cannot be parsed is reported apart
	chosen := settings.General.SessionRetention
	retention := provider.Retention{
		IsChosen: chosen.Enabled != nil || chosen.MaxAge != "" || chosen.MaxCount != nil,
		Path:     path, Pointer: "/general/sessionRetention/enabled", Keep: false,
	}
	if chosen.Enabled == nil || *chosen.Enabled {
		retention.MaxAge = parseAge(cmp.Or(chosen.MaxAge, defaultAge))
	}
	return retention
}

// parseAge reads a number of hours, days, weeks or months, as in "30d". Anything else is 0.
func parseAge(age string) time.Duration {
	const day = 24 * time.Hour
	units := map[byte]time.Duration{'h': time.Hour, 'd': day, 'w': 7 * day, 'm': 30 * day}
	count, _ := strconv.Atoi(age[:len(age)-1])
	return time.Duration(count) * units[age[len(age)-1]]
}
