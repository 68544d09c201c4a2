package store

import "database/sql"

// Folder is a work tree, or a project outside git, as it was last seen. The row
// outlives the folder, so that its sessions still belong to their project.
type Folder struct {
	Path string
	// Identity stays the same when the folder is renamed.
	Identity string
	// Project is the identity that all work trees of a repository share.
	Project string
}

func scanFolder(rows *sql.Rows) (Folder, error) {
	var folder Folder
	err := rows.Scan(&folder.Path, &folder.Identity, &folder.Project)
	return folder, err
}

// Folders returns every folder that was saved.
func (s *Store) Folders() ([]Folder, error) {
	return query(s, scanFolder, "SELECT path, identity, project FROM folders")
}

// SaveFolders adds folders, or replaces those with the same paths.
func (s *Store) SaveFolders(folders []Folder) error {
	return s.write(func(tx *sql.Tx) error {
		for _, f := range folders {
			if _, err := tx.Exec("REPLACE INTO folders VALUES (?, ?, ?)", f.Path, f.Identity, f.Project); err != nil {
				return err
			}
		}
		return nil
	})
}
