//go:build !linux

package main

// Only Linux lets a process adopt its detached descendants.

func adoptOrphans() error { return nil }

func endOrphans() {}
