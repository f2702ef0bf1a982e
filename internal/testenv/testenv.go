// Package testenv finds what tests need from outside the repository. A missing
// program or directory skips the test for a user and fails it in CI.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// RequireProgram returns the path of the named program.
func RequireProgram(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		SkipOrFail(t, name+" is not on the PATH")
	}
	return path
}

// RequireEnv returns the value of an environment variable that names an external resource.
func RequireEnv(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		SkipOrFail(t, name+" is not set")
	}
	return value
}

// RequireCorpus returns the directory of external Amber tests.
func RequireCorpus(t testing.TB) string {
	t.Helper()
	return RequireEnv(t, "SHADERBENCH_TEST_CORPUS")
}

// SkipOrFail skips the test for a user, and fails it in CI.
func SkipOrFail(t testing.TB, message string) {
	t.Helper()
	if os.Getenv("SHADERBENCH_TEST_STRICT") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}
