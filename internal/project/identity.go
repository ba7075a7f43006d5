package project

import (
	"fmt"
	"hash/fnv"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Identity identifies a git repository independently of its path. A field is 0 when it is unknown.
type Identity struct {
	// Created and Inode are the modification time, in Unix nanoseconds, and the inode number of
	// .git/description. Git writes that file once, and a rename preserves both values.
	Created, Inode int64
	// Origin is a hash that all clones of one repository share. Upstream is the Origin of the repository that a fork tracks.
	Origin, Upstream int64
}

// Entry maps a recorded root directory to its project.
type Entry struct {
	Root string
	// Project is the root that represents all checkouts of the repository.
	Project string
	Identity
	// Exists reports whether Root was still a project root at the last inspection.
	Exists bool
}

// Inspect reads the identity of the repository at root. It does not run git and writes nothing.
func Inspect(root string) Entry { return Entry{Root: root, Project: root}.refresh() }

// refresh updates e from the file system. It keeps the last known Identity of a repository that was moved or deleted.
func (e Entry) refresh() Entry {
	if !filepath.IsAbs(e.Root) {
		e.Exists = true // a relative path or one from another operating system, which cannot be checked
	} else if gitDirectory := findGitDirectory(e.Root); gitDirectory != "" {
		e.Identity, e.Exists = readIdentity(gitDirectory, maxCloneDepth), resolveSymlinks(e.Root) == e.Root
	} else {
		e.Exists = e.Identity == Identity{} && isDirectory(e.Root) && Locate(e.Root).Root == e.Root
	}
	return e
}

// IsVerified reports whether e was observed on disk. An unverified entry may be a removed worktree
// or the old name of any other project, so it is no evidence of a separate one.
func (e Entry) IsVerified() bool { return e.Exists || e.Identity != Identity{} }

// IsSameRepository reports whether e and other are clones of one repository, or one repository before and after a move.
func (e Entry) IsSameRepository(other Entry) bool {
	// A move to another file system preserves the modification time but not the inode.
	isMoved := e.Created != 0 && e.Created == other.Created &&
		(e.Inode == other.Inode || filepath.Base(e.Root) == filepath.Base(other.Root))
	return isMoved || e.Origin != 0 && other.Origin != 0 &&
		(e.Origin == other.Origin || e.Origin == other.Upstream || e.Upstream == other.Origin)
}

// findGitDirectory returns the git directory of the main checkout, submodule or bare repository at root, or "".
func findGitDirectory(root string) string {
	dotGit := filepath.Join(root, ".git")
	info, err := os.Stat(dotGit)
	switch {
	case err == nil && info.IsDir():
		return dotGit
	case err == nil && info.Mode().IsRegular() && Locate(root).Root == root:
		return readPathFile(dotGit, "gitdir:")
	}
	for _, bare := range [...]string{root, filepath.Join(root, ".bare")} {
		if isDirectory(filepath.Join(bare, "objects")) && isDirectory(filepath.Join(bare, "refs")) {
			return bare
		}
	}
	return ""
}

// maxCloneDepth limits how many local clones are followed to their source, which also ends a cycle.
const maxCloneDepth = 4

func readIdentity(gitDirectory string, depth int) (identity Identity) {
	// Reproducible images set every modification time to 0 or 1.
	if info, err := os.Stat(filepath.Join(gitDirectory, "description")); err == nil && info.ModTime().Unix() > 1 {
		identity.Created, identity.Inode = info.ModTime().UnixNano(), getInode(info)
		identity.Origin = hashText(fmt.Sprint(identity.Created, identity.Inode))
	}
	origin, upstream := parseRemotes(readGitFile(filepath.Join(gitDirectory, "config")))
	if origin != "" {
		identity.Origin = hashRemote(origin, gitDirectory, depth)
	}
	if upstream != "" {
		identity.Upstream = hashRemote(upstream, gitDirectory, depth)
	}
	return identity
}

// parseRemotes returns the URLs of the remotes "origin" and "upstream" in a git config file.
// The first remote substitutes for a missing "origin".
func parseRemotes(config string) (origin, upstream string) {
	urls := map[string]string{}
	var remote, firstURL string
	for line := range strings.Lines(config) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			remote = ""
			if name, ok := strings.CutPrefix(line, `[remote "`); ok {
				remote, _, _ = strings.Cut(name, `"`)
			}
		} else if key, value, _ := strings.Cut(line, "="); remote != "" && urls[remote] == "" && strings.EqualFold(strings.TrimSpace(key), "url") {
			urls[remote] = strings.ReplaceAll(strings.Trim(value, " \t\""), `\\`, `\`)
			if firstURL == "" {
				firstURL = urls[remote]
			}
		}
	}
	if urls["origin"] == "" {
		return firstURL, urls["upstream"]
	}
	return urls["origin"], urls["upstream"]
}

// hashRemote returns the Origin of the repository at remoteURL. The scheme, credentials and port do not affect it.
func hashRemote(remoteURL, gitDirectory string, depth int) int64 {
	location := strings.TrimPrefix(remoteURL, "file://")
	host, path, hasColon := strings.Cut(location, ":")
	if !hasColon || isAbs(location) {
		if !filepath.IsAbs(location) {
			location = filepath.Join(filepath.Dir(gitDirectory), location)
		}
		if source := findGitDirectory(location); source != "" && depth > 0 {
			return readIdentity(source, depth-1).Origin
		}
		return hashText(filepath.Clean(location))
	}
	if parsed, err := url.Parse(location); err == nil && parsed.Host != "" {
		host, path = parsed.Hostname(), parsed.Path
	}
	host = host[strings.LastIndex(host, "@")+1:]
	return hashText(strings.ToLower(host + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git")))
}

func hashText(text string) int64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text))
	return int64(hash.Sum64())
}

// readGitFile returns "" for a file that is missing, not regular or larger than 8 MB.
func readGitFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 8<<20 {
		return ""
	}
	data, _ := os.ReadFile(path)
	return string(data)
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
