// Command empty is the baseline for process startup time: it exits immediately.
package main

func main() {}
