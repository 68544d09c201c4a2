package digest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/progress"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// File is the net effect of a session on one file, and what is known of it now.
type File struct {
	progress.File
	// Commit is the first to hold the file after the last edit, if it is clean now.
	Commit      string `json:"commit,omitempty"`
	Uncommitted bool   `json:"uncommitted,omitempty"`
	// Since says what has happened to it on disk after the session.
	Since string `json:"since,omitempty"`
	// AlsoBy names other sessions that changed it too.
	AlsoBy []string `json:"also_changed_by,omitempty"`
}

// addFiles lists the changes, first those of turns that a transfer had no room for.
func (d *Digest) addFiles(inherited *inheritance) {
	d.Files = make([]File, 0, len(d.Progress.Files))
	for _, change := range inherited.ownChanges {
		changedAgain := slices.ContainsFunc(d.Progress.Files, func(f progress.File) bool {
			return f.Path == change.Path
		})
		if d.After == 0 && !changedAgain {
			d.Files = append(d.Files, File{File: progress.File{Change: change, Edits: 1}})
		}
	}
	for _, file := range d.Progress.Files {
		d.Files = append(d.Files, File{File: file})
	}
}

// Relative shortens a path that lies in the session's folder.
func (d *Digest) Relative(path string) string { return relative(path, d.header.Cwd) }

// changeLines lists every changed file in about room characters: each on its own
// line if that fits, else by folder, else with the largest folders only counted.
func (d *Digest) changeLines(room int) []string {
	notes := d.changeNotes()
	var files []File
	var aside, names []string
	for _, file := range d.Files {
		if d.isAside(file) {
			aside = append(aside, d.Relative(file.Path))
			names = append(names, filepath.Base(file.Path))
		} else {
			files = append(files, file)
		}
	}
	if sizeOf(aside) > room/10 {
		aside = names
	}
	if len(aside) > 0 {
		list := termtext.Clip(strings.Join(aside, ", "), max(room/4, 40))
		notes = append(notes, "Outside the project's own files: "+list)
	}
	room -= sizeOf(notes)
	if len(files)*len("M a\n") <= room {
		var lines []string
		for _, file := range files {
			lines = append(lines, d.fileLine(file))
		}
		if sizeOf(lines) <= room/2 {
			return append(lines, notes...)
		}
	}
	var shared []string
	var rest []File
	for _, file := range files {
		if len(file.AlsoBy) > 0 && sizeOf(shared) < room/2 {
			shared = append(shared, d.fileLine(file))
		} else {
			rest = append(rest, file)
		}
	}
	return slices.Concat(shared, d.folderLines(rest, room-sizeOf(shared)), d.diskSummary(), notes)
}

// isAside is true of a file that is no part of the work: a temporary one, git's own, one among
// installed packages, or one in a hidden folder elsewhere, where CLIs keep their plans.
func (d *Digest) isAside(file File) bool {
	folder := filepath.ToSlash(filepath.Dir(file.Path)) + "/"
	isElsewhere := d.Relative(file.Path) == file.Path
	isHidden := strings.Contains(folder, "/.") && !strings.Contains(folder, "worktrees/")
	isInstalled := strings.Contains(folder, "/node_modules/")
	isTemporary := changes.IsScratch(file.Path, d.header.Cwd) || progress.InGitFolder(file.Path)
	return len(file.AlsoBy) == 0 && (isTemporary || isInstalled || isElsewhere && isHidden)
}

func (d *Digest) changeNotes() []string {
	var notes []string
	if len(d.RewoundFiles) > 0 {
		var names []string
		for _, path := range d.RewoundFiles {
			names = append(names, d.Relative(path))
		}
		list := termtext.Clip(strings.Join(names, ", "), d.budget/16)
		notes = append(notes, "Edited only on a rewound branch, and maybe still on disk: "+list)
	}
	if len(d.UnlistedEdits) > 0 {
		last := d.UnlistedEdits[0]
		notes = append(notes, fmt.Sprintf("Other files may have changed, as by t%d %s", last.Turn,
			termtext.Clip(last.Text, 60)))
	}
	if d.OutcomesUnknown && len(d.Files) > 0 {
		notes = append(notes, "These were attempted: the transcript does not record whether calls worked.")
	}
	if d.NewCommits > 0 {
		notes = append(notes, "Since then: HEAD is "+termtext.Count(d.NewCommits, "commit")+" ahead.")
	}
	return notes
}

// diskSummary says of all files what their own lines would say of each.
func (d *Digest) diskSummary() []string {
	uncommitted, touched := 0, 0
	for _, file := range d.Files {
		if file.Uncommitted {
			uncommitted++
		}
		if file.Since != "" {
			touched++
		}
	}
	if uncommitted+touched == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Of these, uncommitted now: %d; changed or gone since: %d.", uncommitted, touched)}
}

func (d *Digest) fileFacts(file File) string {
	var facts []string
	fact := func(holds bool, text string) {
		if holds {
			facts = append(facts, text)
		}
	}
	fact(file.From != "", "from "+d.Relative(file.From))
	fact(file.Transient, "created, later removed")
	fact(file.Edits > 1 && file.Operation != session.Deleted, termtext.Count(file.Edits, "edit"))
	fact(file.Commit != "", "committed in "+file.Commit)
	fact(file.Uncommitted, "uncommitted")
	fact(file.Since != "", file.Since+" since")
	fact(len(file.AlsoBy) > 0, "ALSO CHANGED BY "+strings.Join(file.AlsoBy, " and "))
	return strings.Join(facts, ", ")
}

func (d *Digest) fileLine(file File) string {
	line := letterOf(file.Operation) + " " + d.Relative(file.Path)
	if facts := d.fileFacts(file); facts != "" {
		line += "  (" + facts + ")"
	}
	return line
}

func letterOf(operation session.Operation) string { return strings.ToUpper(string(operation[:1])) }

// folder is changed files that share a line.
type folder struct {
	path  string // with its last separator
	names []string
	count int
}

// folderPrefix opens a folder's line, so that a path cannot open a section.
const folderPrefix = "in "

func (f *folder) String() string {
	path := folderPrefix + f.path + ": "
	if f.path == "" {
		path = folderPrefix + "./: "
	}
	switch hidden := f.count - len(f.names); {
	case hidden == 0:
		return path + strings.Join(f.names, ", ")
	case len(f.names) == 0:
		return path + termtext.Count(f.count, "file")
	default:
		return fmt.Sprintf("%s%s, and %d more", path, strings.Join(f.names, ", "), hidden)
	}
}

// folderLines names as many files as fit, the last changed first. It folds folders
// into their parents as far as that lets it name more.
func (d *Digest) folderLines(files []File, room int) []string {
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b File) int { return b.Turn - a.Turn })
	const maxDepth = 10
	deepest := 1 // every depth beyond it gives the same folders
	for _, file := range files {
		path := d.Relative(file.Path)
		deepest = max(deepest, min(strings.Count(path, "/")+strings.Count(path, `\`), maxDepth))
	}
	var best []string
	mostNamed := -1
	for depth := deepest; depth >= 0 && mostNamed < len(files); depth-- {
		folders := d.foldersOf(files, depth)
		if depth > 0 && len(folders)*len("in a/: 1 file") > room {
			continue
		}
		linesWith := func(names int) (lines []string, named int) {
			for _, f := range folders {
				f.names = f.names[:min(len(f.names), names)]
				lines = append(lines, f.String())
				named += len(f.names)
			}
			return lines, named
		}
		lines, named := linesWith(largest(min(len(files), max(room, 0)), func(names int) bool {
			lines, _ := linesWith(names)
			return sizeOf(lines) <= room
		}))
		// A list without folders hides where most of the changes are, so it must name them all.
		isUseful := sizeOf(lines) <= room && (depth > 0 || named == len(files))
		if isUseful && named > mostNamed || depth == 0 && best == nil {
			best, mostNamed = lines, named
		}
	}
	return best
}

// foldersOf groups files by at most depth levels of their folders.
func (d *Digest) foldersOf(files []File, depth int) []folder {
	var folders []folder
	index := map[string]int{}
	for _, file := range files {
		path := d.Relative(file.Path)
		end := 0
		for range depth {
			end += strings.IndexAny(path[end:], `/\`) + 1
		}
		at, known := index[path[:end]]
		if !known {
			at = len(folders)
			index[path[:end]] = at
			folders = append(folders, folder{path: path[:end]})
		}
		folders[at].names = append(folders[at].names, letterOf(file.Operation)+" "+path[end:])
		folders[at].count++
	}
	slices.SortFunc(folders, func(a, b folder) int { return strings.Compare(a.path, b.path) })
	return folders
}
