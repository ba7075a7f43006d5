package main

import (
	"os"

	"spotter/internal/project"
)

// getProjectRoot returns the project root of the working directory, or "" if that directory does not exist.
func getProjectRoot() string { return getLocation().Root }

// getCheckoutDir returns the root of the current worktree, where agents search for project skills.
func getCheckoutDir() string { return getLocation().Checkout }

func getWorkingDirectory() string {
	dir, _ := os.Getwd()
	return dir
}

// getLocation returns the project and worktree of the working directory, which are empty if it does not exist.
func getLocation() project.Location {
	location, _ := project.LocateWorkingDir()
	return location
}
