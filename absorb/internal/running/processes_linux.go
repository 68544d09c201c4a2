package running

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of the times in /proc.
const tick = time.Second / 100

// processes lists the runs of program in the wanted folders.
func processes(program string, wanted func(dir string) bool) (found []process, known bool) {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil, false
	}
	defer proc.Close()
	ids, _ := proc.Readdirnames(0)
	var uptime unix.Timespec
	if unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) != nil {
		return nil, false
	}
	booted := time.Now().Add(-time.Duration(uptime.Nano()))
	runs := map[string]process{}
	parents := map[string]string{}
	for _, id := range ids {
		if id[0] > '9' {
			continue
		}
		// A process may end at any point, which leaves these empty.
		dir, _ := os.Readlink("/proc/" + id + "/cwd")
		if !wanted(dir) || !sameFolder(dir, "/proc/"+id+"/cwd") {
			continue
		}
		commandLine, _ := os.ReadFile("/proc/" + id + "/cmdline")
		args := strings.Split(string(commandLine), "\x00")
		// A server outlives the terminals that it serves.
		isServer := len(args) > 1 && (args[1] == "serve" || strings.HasSuffix(args[1], "-daemon"))
		if !isRunOf(program, args) || isServer {
			continue
		}
		if stat, alive := statOf(id); alive {
			ticks, _ := strconv.ParseInt(stat.started, 10, 64)
			runs[id] = process{dir, args, booted.Add(time.Duration(ticks) * tick)}
			parents[id] = stat.parent
		}
	}
	for id, run := range runs {
		if _, relaunched := runs[parents[id]]; !relaunched {
			found = append(found, run)
		}
	}
	return found, true
}

// isRunOf accepts the program itself, and the program as a runtime's script.
func isRunOf(program string, args []string) bool {
	name := func(path string) string {
		return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "."), ".js"), ".exe")
	}
	if !slices.Contains([]string{"node", "nodejs", "bun"}, name(args[0])) {
		return name(args[0]) == program
	}
	script := slices.IndexFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	return script >= 0 && name(args[1+script]) == program
}

// sameFolder tells this machine's folder from a container's of the same name.
func sameFolder(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
