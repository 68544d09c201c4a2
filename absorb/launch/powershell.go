package launch

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
)

func powerShellLine(p Plan) string {
	words := []string{"&"}
	for _, word := range p.Argv {
		words = append(words, powerShellQuote(word))
	}
	line := strings.Join(words, " ")
	if p.Dir == "" {
		return line
	}
	return "Set-Location -ErrorAction Stop -LiteralPath " + powerShellQuote(p.Dir) + "; " + line
}

// powerShellScript runs the plan if it can remove the ticket. The arguments come
// as one finished command line, because Windows PowerShell loses the quotes in
// those that it passes on itself.
func powerShellScript(p Plan, arguments, ticket string) string {
	var script strings.Builder
	fmt.Fprintf(&script, `$ErrorActionPreference = 'Stop'
Remove-Item -LiteralPath %s
$start = New-Object Diagnostics.ProcessStartInfo %s, %s
$start.WorkingDirectory = %s
$start.UseShellExecute = $false
`, powerShellQuote(ticket), powerShellQuote(p.Argv[0]), powerShellQuote(arguments), powerShellQuote(p.Dir))
	for _, name := range p.Unset {
		fmt.Fprintf(&script, "$start.EnvironmentVariables.Remove(%s)\n", powerShellQuote(name))
	}
	script.WriteString("$child = [Diagnostics.Process]::Start($start)\n$child.WaitForExit()\nexit $child.ExitCode\n")
	return script.String()
}

// powerShellQuote doubles the curly quotes too, which PowerShell takes for '.
func powerShellQuote(s string) string {
	double := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	return "'" + double.Replace(s) + "'"
}

// encodedCommand returns a script as -EncodedCommand takes it.
func encodedCommand(script string) string {
	var wide []byte
	for _, unit := range utf16.Encode([]rune(script)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	return base64.StdEncoding.EncodeToString(wide)
}
