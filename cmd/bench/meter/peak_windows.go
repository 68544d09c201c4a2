package main

import "os"

// peak is not known once a process has ended.
func peak(*os.ProcessState) int { return 0 }
